"""Measurements behind docs/performance.md and docs/quality.md. Run each as a module."""
