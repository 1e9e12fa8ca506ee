"""A figure and a size in, styled lines out. The screen and the commands share it."""
