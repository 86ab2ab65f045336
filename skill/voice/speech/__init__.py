"""Puts findings and products into a locale's words."""
