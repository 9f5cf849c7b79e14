"""JSON is counted and measured before it is decoded, whatever its strings hold."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from apps.formats import decoding
from apps.formats.values import InvalidEvent, TooLarge

TRICKY = st.text('"\\[]{},x', max_size=6)
VALUES = st.recursive(
    TRICKY,
    lambda inner: st.lists(inner, min_size=1) | st.dictionaries(TRICKY, inner, min_size=1),
    max_leaves=8,
)


def inside(value):
    return [] if isinstance(value, str) else value if isinstance(value, list) else value.values()


def count(value):
    return 1 + sum(map(count, inside(value)))


def depth(value):
    return 0 if isinstance(value, str) else 1 + max(map(depth, inside(value)))


@given(st.lists(VALUES, min_size=1, max_size=3), st.integers(1, 9))
def test_each_limit_is_exact(value, piece):
    body = json.dumps(value).encode()
    for limit, size, error in (
        ("MAX_VALUES", count(value), TooLarge),
        ("MAX_DEPTH", depth(value), InvalidEvent),
    ):
        with pytest.MonkeyPatch.context() as patch:
            patch.setattr(decoding, "_PIECE", piece)
            patch.setattr(decoding, limit, size)
            assert decoding.decode(body) == value
            patch.setattr(decoding, limit, size - 1)
            with pytest.raises(error):
                decoding.decode(body)
