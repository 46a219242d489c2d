"""Classifiers, the CRF and the ranker. They know nothing about discourse."""
