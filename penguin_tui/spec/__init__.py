"""What the user can ask for, as plain data. Nothing here imports pandas."""
