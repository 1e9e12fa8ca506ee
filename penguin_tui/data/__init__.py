"""Tables: how they are read, and the steps that the user takes on them."""
