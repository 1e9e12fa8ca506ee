"""What a run finds, as typed and frozen numbers. Sentences and JSON are made from these."""
