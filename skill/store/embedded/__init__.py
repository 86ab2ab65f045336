"""The default store: SQLite files and memory-mapped vectors, split by category."""
