"""Sentences, and text that is fit to be said."""
