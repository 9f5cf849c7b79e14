"""The subcommands of `headwater` that do more than start a process. `cli.py` loads each on demand."""
