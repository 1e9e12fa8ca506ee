"""Many models on the same folds, and an estimate of the best score that any could reach."""
