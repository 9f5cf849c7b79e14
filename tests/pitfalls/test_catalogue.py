import re
from pathlib import Path

from tests.pitfalls.catalogue import PITFALLS


def test_each_pitfall_has_a_test_and_each_mark_a_pitfall():
    # From the source, since a run may have collected only some files.
    sources = [path.read_text() for path in Path(__file__).parents[1].rglob("test_*.py")]
    marks = [mark for source in sources for mark in re.findall(r"pytest\.mark\.pitfall\((.*?)\)", source)]
    assert {name for mark in marks for name in re.findall(r'"(.+?)"', mark)} == PITFALLS.keys()
