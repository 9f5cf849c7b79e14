"""Placeholders. Those that help to name a table or a path are filled in; those that are mere values stay.

A date becomes its pattern as a plain word, so `t_$[yyyyMMdd-1]` and `t_${system.biz.date}` are both
`t_yyyymmdd` on whatever day they are read.
"""

import re
from collections.abc import Iterable, Mapping

from apps.formats.dolphinscheduler.documents import word
from apps.formats.redaction import names_a_secret
from apps.formats.values import JSON

MAX_DEPTH = 10
MAX_VALUE_LENGTH = 100_000

_SYSTEM_DATES = {
    "system.biz.date": "$[yyyyMMdd-1]",
    "system.biz.curdate": "$[yyyyMMdd]",
    "system.datetime": "$[yyyyMMddHHmmss]",
}
_NAMED = r"[$!]\{([^{}\n]{1,200})\}"
_DATED = r"\$\[(?!\d)([^\[\]\n]{1,200})\]"
_PARAMETER, _DATE = re.compile(_NAMED), re.compile(_DATED)
_RAW = re.compile(r"""(['"]?)!\{([^{}\n]{1,200})\}\1""")
_FUNCTION = re.compile(r"\s*\w+\(([^,()]*).*")
_OFFSET = re.compile(r"\s*[+-]\s*\d[\d\s*/+.-]*$")
_WORD = rf"(?:[\w.]|{_NAMED}|{_DATED})++"
# An escaped quote opens no string, or one that is never closed would be tried again from each.
_PIECE = re.compile(
    rf"""--[^\n]*+|/\*.*?(?:\*/|\Z)|(?<!\\)'(?:[^'\\]|\\.)*+'|"[^"\n]*+"|{_WORD}""", re.DOTALL
)
_BEFORE_A_NAME = re.compile(
    r"(?:\b(?:from|join|into|table|update|exists|view|use|using|overwrite|truncate)\s+|\.)[`\[]?\Z", re.I
)
_PATH = re.compile(r"/|[a-zA-Z][\w+.-]*://|file:")
_NAME = re.compile(rf"(?:[\w.`-]|{_NAMED}|{_DATED})+")
_DATE_FOLDER = re.compile(rf"(?:{_DATED}[-_ T]?)+")
_HIVE_PREFIX = re.compile(r"^hive(?:var|conf):")


def declared(parameters: Iterable[JSON]) -> dict[str, str | None]:
    """None for one that only a run can tell."""
    return {name: word(each, "value") or None for each in parameters if (name := word(each, "prop"))}


class Parameters:
    def __init__(self, given: Mapping[str, str | None]) -> None:
        self._values = _SYSTEM_DATES | {
            name: value for name, value in given.items() if value is not None and not names_a_secret(name)
        }
        self._expanded: dict[str, str] = {}
        self.unknown: set[str] = set()
        """Those that a name needs, and that have no value."""

    def with_values(self, more: Mapping[str, str]) -> "Parameters":
        wider = Parameters(self._values | dict(more))
        wider.unknown = self.unknown
        return wider

    def expand(self, text: str, depth: int = 0) -> str:
        """With the value of each parameter that has one. Dates stay."""
        return _PARAMETER.sub(lambda found: self._value(found[1], depth), text)

    def name(self, text: str) -> str:
        """A table's name, or a part of one."""
        text = _DATE.sub(lambda found: _pattern(found[1]), self.expand(text))
        self.unknown.update(_PARAMETER.findall(text))
        return text

    def path(self, text: str) -> str:
        """Date folders at its end are partitions, as they are once a run has filled them in."""
        folders = self.expand(text).rstrip("/").split("/")
        end = len(folders) - folders[-1].startswith("*")
        start = end
        while start > 2 and (_DATE_FOLDER.fullmatch(folders[start - 1]) or "=" in folders[start - 1]):
            start -= 1
        kept = folders[:start] if any(map(_DATE.search, folders[start:end])) else folders
        return self.name("/".join(kept)) or "/"

    def sql(self, text: str, is_pasted: bool) -> str:
        """A script has its parameters pasted in as text. A SQL task binds them, except for `!{name}`."""
        text = _RAW.sub(lambda found: self._value(found[2], 0), text)
        if is_pasted:
            text = _PIECE.sub(
                lambda found: found[0] if found[0][0] in "'\"-/" else self.expand(found[0]), text
            )
        return _PIECE.sub(self._piece, text) if "$" in text else text

    def _piece(self, found: re.Match[str]) -> str:
        piece = found[0]
        if piece[0] in "-/" or not (_PARAMETER.search(piece) or _DATE.search(piece)):
            return piece
        quote = piece[0] if piece[0] in "'\"" else ""
        inner = piece[1:-1] if quote else piece
        value = self.expand(inner)
        if quote and _PATH.match(value) and quote not in value:
            return f"{quote}{self.path(inner)}{quote}"
        is_whole = _PARAMETER.fullmatch(inner) or _DATE.fullmatch(inner)
        is_placed = _BEFORE_A_NAME.search(found.string[max(found.start() - 200, 0) : found.start()])
        is_name = quote != "'" and (is_placed or not (is_whole or quote))
        return f"{quote}{self.name(inner)}{quote}" if is_name and _NAME.fullmatch(value) else piece

    def _value(self, name: str, depth: int) -> str:
        key = _HIVE_PREFIX.sub("", name.strip())
        if key not in self._values or depth >= MAX_DEPTH:
            return f"${{{name}}}"
        if key not in self._expanded:
            # Set first, so that a parameter which names itself stays as it is.
            self._expanded[key] = f"${{{name}}}"
            if len(value := self.expand(self._values[key], depth + 1)) <= MAX_VALUE_LENGTH:
                self._expanded[key] = value
        return self._expanded[key]


def _pattern(expression: str) -> str:
    call = _FUNCTION.fullmatch(expression)
    return re.sub(r"\W+", "_", _OFFSET.sub("", call[1] if call else expression).strip()).lower()
