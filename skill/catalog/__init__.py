"""Products and Q&A as typed records, and the files they are read from."""
