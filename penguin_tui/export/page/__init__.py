"""Figures for a browser: tables as HTML and plots as SVG, with no scripts and no requests."""
