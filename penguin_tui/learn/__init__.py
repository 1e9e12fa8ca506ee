"""Everything that fits a model. `run.run` is the way in."""
