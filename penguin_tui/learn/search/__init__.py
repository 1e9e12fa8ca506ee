"""Rank subsets of the features."""
