"""Applying a model to one document."""
