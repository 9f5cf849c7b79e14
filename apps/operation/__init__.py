"""Metrics, logs and probes: how a running server tells what state it is in."""
