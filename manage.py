#!/usr/bin/env python3
"""Django's management commands."""

from lineage_site.managing import main

if __name__ == "__main__":
    main()
