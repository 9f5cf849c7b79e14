"""Exports a server's events and what people entered, and takes those entries in again. It has no tables."""
