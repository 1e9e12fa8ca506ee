"""Everything that fits a model. `run.run` is the way in; only this layer imports scikit-learn."""
