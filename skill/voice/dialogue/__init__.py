"""Acts on commands."""
