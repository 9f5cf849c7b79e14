"""Marquez's read routes, answered from the catalog, the evidence and the log."""
