"""Summaries and plots of a table, before any model."""
