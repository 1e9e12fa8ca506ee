"""A run as a short program that needs only pandas and scikit-learn."""
