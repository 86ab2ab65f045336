"""Short, speakable product titles."""
