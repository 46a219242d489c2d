"""The discourse network of the large model."""
