"""Small random changes to a text."""

import re
from collections.abc import Sequence
from random import Random

MOST_CHARACTERS = 200_000
"""Enough for a reader that takes quadratic time to run past the limit."""

ODD = [
    *(
        "",
        " ",
        "\n",
        "\r",
        "\t",
        "\0",
        "\ud800",
        "\ufeff",
        "\u2028",
        "\x1b",
        "📦",
        "İ",
        "ß",
        "²",
        "٣",
        "e\u0301",
    ),
    *(
        "'",
        '"',
        '""',
        "`",
        "\\",
        "%",
        "%s",
        "%2F",
        "{",
        "}",
        "{0}",
        "(",
        ")",
        "[",
        "]",
        "<",
        "&",
        "*",
        "?",
        "#",
    ),
    *(".", "..", "/", "//", "../", ":", ",", ";", "=", "@", "+", "-", "--", "/*", "$$", "|", "_"),
    *(
        "${",
        "${A}",
        "%%A%%",
        "$[",
        "$[yyyyMMdd-1]",
        "{{",
        "{{ ds }}",
        "{% if x %}",
        "(?",
        "[z-a]",
        "a{99999999999}",
    ),
    *("0", "-1", "1.5", "1e999", "NaN", "2147483648", "9223372036854775808", "9" * 30, "9" * 5000),
    *(
        "s3://b/",
        "file:",
        "file:///",
        "jdbc:",
        "jdbc:mysql://",
        "http://[",
        "db://h:99999999",
        "://u:p@",
        "k=v/",
    ),
    *(
        "0001-01-01T00:00:00Z",
        "1970-01-01T00:00:00.000001Z",
        "9998-12-31T23:59:59Z",
        "9999-12-31T23:59:59-23:59",
        "2026-03-01T00:00:00+23:59",
    ),
    *("password=", "token", "HadoopFsRelation", "null", "true", "Y", "N"),
]

_TOKEN = re.compile(r"\w+|\s+|.", re.DOTALL)
_PAIRS = [
    "()",
    "[]",
    "{}",
    ("${", "}"),
    ("(SELECT * FROM ", ")"),
    ("CASE WHEN a THEN ", " END"),
    ("BEGIN ", " END;"),
]


def changed(text: str, chance: Random, words: Sequence[str], others: Sequence[str]) -> str:
    """`words` mean something to the reader, and `others` are texts of the same kind."""
    tokens = _TOKEN.findall(text)
    start = chance.randint(0, len(tokens))
    end = start + chance.choice([0, 1, 1, 1, 2, 3, 8])
    before, span, after = ("".join(part) for part in (tokens[:start], tokens[start:end], tokens[end:]))
    match chance.randrange(12):
        case 0:
            return chance.choice(ODD)
        case 1 | 2:
            span = chance.choice(ODD)
        case 3:
            span = ""
        case 4:
            span = chance.choice(["{}", " {} "]).format(chance.choice(words))
        case 5:
            span = chance.choice(tokens or ODD)
        case 6 | 7:
            borrowed = _TOKEN.findall(chance.choice(others or ODD))
            first = chance.randint(0, len(borrowed))
            span = "".join(borrowed[first : first + chance.choice([3, 10, 1000])])
        case 8:
            after = ""
        case 9:
            span = span.swapcase() if chance.random() < 0.5 else f'"{span}"'
        case 10:
            span = _repeated(span or chance.choice(ODD), chance)
        case _:
            opening, closing = chance.choice(_PAIRS)
            depth = chance.choice([1, 1, 2, 25, 60, 2000])
            span = opening * depth + span + closing * depth
    return before + span + after


def _repeated(span: str, chance: Random) -> str:
    return span * min(
        chance.choices([2, 3, 40, 1500, MOST_CHARACTERS], [6, 3, 4, 1, 1])[0],
        MOST_CHARACTERS // (len(span) or 1),
    )
