"""Turns words, and the state of the conversation, into a command."""
