"""The Model pane's form."""
