"""Experiments on models."""
