"""The tour: a whole project in the real workbench."""
