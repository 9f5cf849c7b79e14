"""Hiding and restoring datasets, jobs and namespaces. Its tables are in the catalog, which reads them."""
