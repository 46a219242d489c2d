"""Making a model from a corpus."""
