"""Finds products: the query, its filters, sound-alike words and the ranking."""
