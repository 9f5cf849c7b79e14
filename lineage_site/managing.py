"""Django's commands, with Celery set up. Otherwise one that wakes workers would call a default broker."""

import sys

from django.core.management import execute_from_command_line

from lineage_site import celery  # noqa: F401 - also names the settings


def main() -> None:
    execute_from_command_line(["headwater manage", *sys.argv[1:]])


if __name__ == "__main__":
    main()
