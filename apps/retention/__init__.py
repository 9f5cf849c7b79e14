"""Deleting the old events, runs and logs that the graph does not need."""
