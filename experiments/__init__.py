"""Comparisons that inform the design. Nothing here makes a shipped model."""
