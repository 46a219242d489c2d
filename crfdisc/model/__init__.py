"""What is saved of a trained recipe."""
