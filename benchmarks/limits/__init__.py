"""Tries each limit from both sides, against a real server."""
