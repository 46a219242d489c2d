"""Laying relations out for their reader."""
