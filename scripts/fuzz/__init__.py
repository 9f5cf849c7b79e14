"""Fuzzers for the readers and the API. See docs/development.md."""
