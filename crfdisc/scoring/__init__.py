"""Matching system relations to gold ones, and the measures on top."""
