"""What a run leaves behind if its janitor is killed too. The next run on the folder clears it away."""

import json
import os
from contextlib import suppress
from pathlib import Path
from typing import Any

from lineage_site.launcher import janitor

FILE = "children.json"


def record(folder: Path, left: dict[str, Any]) -> None:
    # A full disk must not keep children from being restarted.
    with suppress(OSError):
        draft = folder / f"{FILE}.new"
        draft.write_text(json.dumps(left | {"folder": _identity(folder)}))
        draft.replace(folder / FILE)


def clear(folder: Path) -> None:
    """The caller holds the folder's lock, so the run that wrote the record has ended."""
    # A power cut may have left the file empty.
    with suppress(OSError, ValueError):
        text, owner = (folder / FILE).read_text(), (folder / FILE).stat().st_uid
        left = json.loads(text)
        # A copy of a folder has the record of the original, whose server may well be running.
        if left["folder"] == _identity(folder) and owner == os.geteuid():
            janitor.undo(left)
    forget(folder)


def forget(folder: Path) -> None:
    (folder / FILE).unlink(missing_ok=True)


def _identity(folder: Path) -> list[object]:
    status = folder.stat()
    return [str(folder), status.st_dev, status.st_ino]
