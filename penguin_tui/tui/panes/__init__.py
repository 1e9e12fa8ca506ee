"""The four panes. Each draws the workspace and keeps its own cursor; none knows another."""
