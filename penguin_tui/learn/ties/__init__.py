"""Finding what ties rows together, and the split that the table then calls for."""
