"""Files and addresses as datasets, named as OpenLineage's specification names them."""

import re

from apps.core.vocabulary import Ref

_URI = re.compile(r"([a-zA-Z][a-zA-Z0-9+.-]+):(?://|(?=/))(.*)", re.DOTALL)
_ARCHIVE = re.compile(r"(?:(?:zip|jar|tar|tgz|tbz2|gz|bz2):)+([^!]*).*", re.IGNORECASE | re.DOTALL)
_SCHEMES = {"s3a": "s3", "s3n": "s3", "abfs": "abfss", "wasb": "abfss", "wasbs": "abfss"}
_USER = re.compile(r"[^/:]*:(?!\d+/).*@|[^/]*@", re.DOTALL)
"""A password may hold a slash or an @, but `host:8080/a@b` has none."""
_MASK_PART = re.compile(
    r"\$\{[^}]{0,500}+\}|\\.|\[[^\]]{0,500}+\]|\([^)]{0,500}+\)|\{[^}]{0,500}+\}|.", re.DOTALL
)


def file_ref(location: str) -> Ref:
    """Without the user, password and query of an address."""
    location = location.strip().replace("\\", "/")
    if archive := _ARCHIVE.fullmatch(location):
        location = archive[1]
    uri = _URI.fullmatch(location)
    if uri is None or uri[1].lower() == "file":
        path = f"/{uri[2].lstrip('/')}" if uri else location
        is_web = path.startswith("${") and "?" in path
        path = path.partition("?")[0] if is_web else path
        return Ref("file", _tidy(f"/{path}" if re.match(r"[a-zA-Z]:/", path) else path))
    scheme, rest = _SCHEMES.get(uri[1].lower(), uri[1].lower()), uri[2]
    if scheme != "abfss" and (user := _USER.match(rest.partition("?")[0]) or _USER.match(rest)):
        rest = rest[user.end() :]
    authority, _, path = re.split(r"[?;]|#(?!\{)", rest)[0].partition("/")
    path = _tidy(f"/{path}")
    return Ref(f"{scheme}://{authority}", path[1:] or "/" if scheme in ("s3", "gs") else path)


def within(folder: Ref, name: str) -> Ref:
    is_bucket = folder.name == "/" and folder.namespace.startswith(("s3:", "gs:"))
    return Ref(folder.namespace, name if is_bucket else f"{folder.name.rstrip('/')}/{name}")


def mask_pattern(mask: str) -> str:
    """A pattern with `*` that takes in all that the expression does. Without one, it is a file's name."""
    parts: list[str] = []
    pieces = _MASK_PART.findall(mask.removeprefix("^").removesuffix("$"))
    for piece in pieces:
        if piece == "|" or piece.startswith("(?i"):
            return "*"
        if piece in ("*", "+", "?") or (piece[0] == "{" and len(piece) > 1):
            parts[-1:] = ["*"]
        elif piece[0] == "\\" and len(piece) > 1:
            parts.append("*" if piece[1].isalnum() else piece[1])
        else:
            # A bare dot that is not repeated is nearly always meant as a dot.
            parts.append("*" if piece[0] in "[(" else piece)
    return re.sub(r"\*+", "*", "".join(parts))


def _tidy(path: str) -> str:
    kept: list[str] = []
    for segment in path.split("/"):
        # A variable may stand for several folders, so `..` cannot take it back.
        if segment == ".." and kept and kept[-1] != ".." and "${" not in kept[-1]:
            kept.pop()
        elif segment not in ("", "."):
            kept.append(segment)
    return ("/" if path.startswith("/") else "") + "/".join(kept) or "."
