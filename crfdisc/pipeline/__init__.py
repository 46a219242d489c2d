"""Recipes, running the stages in order, and the model folder."""
