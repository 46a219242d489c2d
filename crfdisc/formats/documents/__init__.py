"""Turning a user's file into documents."""
