"""The screen's small toolkit. It knows nothing of tables or models."""
