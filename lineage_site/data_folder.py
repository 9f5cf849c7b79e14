"""The folder in which `headwater up` keeps its database, its secrets and its address."""

import fcntl
import json
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from pathlib import Path

from click import ClickException

PROJECT_ROOT = Path(__file__).resolve().parent.parent


def default_path() -> Path:
    if configured := os.environ.get("HEADWATER_DATA_DIR"):
        return Path(configured)
    if (PROJECT_ROOT / "scripts" / "start").exists():  # Running from a checkout.
        return PROJECT_ROOT / ".headwater"
    return Path(os.environ.get("XDG_DATA_HOME") or Path.home() / ".local" / "share") / "headwater"


@dataclass(frozen=True)
class RunningServer:
    """What other commands need to reach a running `headwater up`."""

    url: str
    token: str
    environment: dict[str, str]


class DataFolder:
    def __init__(self, path: Path | str | None = None) -> None:
        self.path = Path(path or default_path()).expanduser().resolve()
        self.server_file = self.path / "server.json"

    @contextmanager
    def claim(self) -> Iterator[None]:
        """Creates the folder and keeps other servers out. The kernel drops the lock however we end."""
        try:
            self.path.mkdir(mode=0o700, parents=True, exist_ok=True)
            lock = (self.path / "up.lock").open("a+")
        except OSError as error:
            raise ClickException(f"Cannot use {self.path} as the data folder: {error.strerror}.") from error
        with lock:
            try:
                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            except BlockingIOError:
                lock.seek(0)
                server = self.running_server()
                raise ClickException(
                    f"Headwater is already running on {self.path} (process {lock.read()}"
                    f"{f', {server.url}' if server else ''}). Stop it, or choose another --data-dir."
                ) from None
            lock.truncate(0)
            lock.write(str(os.getpid()))
            lock.flush()
            yield

    def is_claimed(self) -> bool:
        try:
            with (self.path / "up.lock").open() as lock:
                fcntl.flock(lock, fcntl.LOCK_SH | fcntl.LOCK_NB)
        except BlockingIOError:
            return True
        except (FileNotFoundError, NotADirectoryError):
            pass
        except PermissionError as error:
            raise ClickException(f"Cannot read {self.path}: it belongs to another user.") from error
        return False

    def read(self, name: str) -> str | None:
        try:
            return (self.path / name).read_text().strip()
        except (FileNotFoundError, NotADirectoryError):
            return None
        except PermissionError as error:
            raise ClickException(f"Cannot read {self.path / name}: it belongs to another user.") from error

    def write(self, name: str, text: str) -> None:
        """Writes a file that only this user can read, and that is never seen half written."""
        draft = self.path / f"{name}.new"
        draft.unlink(missing_ok=True)
        with os.fdopen(os.open(draft, os.O_WRONLY | os.O_CREAT | os.O_EXCL, 0o600), "w") as file:
            file.write(f"{text}\n")
        draft.replace(self.path / name)

    def secret_key(self) -> str:
        key = self.read("secret-key")
        if not key:
            self.write("secret-key", key := secrets.token_urlsafe(48))
        return key

    def announce(self, server: RunningServer) -> None:
        self.write(self.server_file.name, json.dumps(asdict(server), indent=2))

    def running_server(self) -> RunningServer | None:
        text = self.read(self.server_file.name)
        return RunningServer(**json.loads(text)) if text else None
