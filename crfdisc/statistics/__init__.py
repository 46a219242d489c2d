"""Comparing groups of documents in a saved run."""
