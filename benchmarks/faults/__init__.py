"""Kills each part of a loaded server in turn, and checks that nothing acknowledged is lost."""
