"""What every analysis runs on: the workspace, locks, the cache, jobs, workers and progress."""
