"""Where work runs: the screen's worker process, local pools and Dask."""
