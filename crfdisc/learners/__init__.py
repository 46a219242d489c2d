"""Learning algorithms that know nothing about discourse."""
