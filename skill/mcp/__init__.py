"""Serves a shop to assistants that word their own replies, by the Model Context Protocol."""
