"""Cluster with k-means: its run and its views."""
