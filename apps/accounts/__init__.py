"""Users and their roles, tokens, and signing in."""
