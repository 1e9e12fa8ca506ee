"""Train one model: its run, its checks and its views."""
