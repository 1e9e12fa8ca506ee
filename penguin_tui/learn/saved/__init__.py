"""One fitted model that answers for new rows, and its file."""
