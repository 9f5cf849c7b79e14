"""A regular package, since marquez-python installs one of this name that would otherwise hide it."""
