"""Comparing a system's relations with gold ones."""
