"""The immutable data model."""
