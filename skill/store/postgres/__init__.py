"""A store in PostgreSQL with pgvector, for large or live catalogues."""
