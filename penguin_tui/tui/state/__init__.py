"""What the screen shows, and how it is kept between sittings."""
