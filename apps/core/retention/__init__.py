"""Which old runs and events only repeat others, and whether derivation agrees."""
