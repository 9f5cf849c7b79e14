"""Changes a case along its structure, so that most of it stays readable and the reader gets far into it."""

import ast
import gzip
import json
import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from copy import deepcopy
from random import Random
from typing import Any
from xml.etree import ElementTree

from scripts.fuzz import texts
from scripts.stamps import ROOT

Case = dict[str, bytes]
"""Files by their paths."""

_ODD_VALUES: list[Any] = [
    *(None, True, False, 0, 1, -1, 0.5, 2**31, 2**63, -(2**63) - 1, 10**30, 10**400, 1e300, float("nan")),
    *([], [None], [[]], [{}], [""], [0], {}, {"": None}, {"name": {}}, {"_deleted": True}),
]
_MOST_DONORS = 200


def words_in(*places: str) -> list[str]:
    """The keys, tags and keywords that the code in these files or folders spells out."""
    found: set[str] = set()
    for place in places:
        for path in (ROOT / place).rglob("*.py") if (ROOT / place).is_dir() else [ROOT / place]:
            for node in ast.walk(ast.parse(path.read_text())):
                # A sentence is a message or a docstring.
                if (
                    isinstance(node, ast.Constant)
                    and isinstance(node.value, str)
                    and ". " not in f"{node.value} "
                ):
                    found.update(re.findall(r"[A-Za-z_][\w.-]*", node.value))
    return sorted(found)


class Mutator:
    """Parts of the seeds are grafted into one another, at places that have the same key or tag."""

    def __init__(self, seeds: Sequence[Case], words: Sequence[str]) -> None:
        self.chance = Random()
        self._words = words
        self._values: dict[str, list[Any]] = defaultdict(list)
        self._elements: dict[str, list[ElementTree.Element]] = defaultdict(list)
        self._texts: list[str] = []
        for content in dict.fromkeys(content for seed in seeds for content in seed.values()):
            self._learn(content.decode(errors="replace"))

    def mutated(self, seed: Case, chance: Random) -> Case:
        self.chance, case = chance, dict(seed)
        for _ in range(chance.choice([1, 1, 2, 3]) + len(case) // 2):
            name = chance.choice(list(case))
            if chance.random() < 0.1:
                case = self._renamed(case, name)
            elif chance.random() < 0.05 or name.endswith((".zip", ".gz")):
                case[name] = self._bytes(case[name])
            else:
                case[name] = self._text(case[name].decode(errors="replace")).encode(errors="surrogatepass")
        return case

    def _learn(self, text: str) -> None:
        if (value := _as_json(text)) is not None:
            for label, holder, key in _places(value):
                _keep(self._values[label], holder[key])
        elif (root := _as_xml(text)) is not None:
            for element in root.iter():
                _keep(self._elements[element.tag], element)
        else:
            self._texts.append(text[:5000])

    def _renamed(self, case: Case, name: str) -> Case:
        """One name changes wherever it stands, so that what refers to it still does."""
        names = re.findall(rb'(?:(?:ame|field|from)": ?"|<name>)([\w ./:-]+)["<]', case[name])
        if not names:
            return case
        old = self.chance.choice(names)
        new = json.dumps(texts.changed(old.decode(), self.chance, self._words, [])[:6000])[1:-1].encode()
        whole = re.compile(rb'(?<=[">./])%b(?=["<./])' % re.escape(old))
        return {path: whole.sub(lambda _: new, content) for path, content in case.items()}

    def _bytes(self, content: bytes) -> bytes:
        place = self.chance.randint(0, len(content))
        match self.chance.randrange(8):
            case 0:
                return content[:place]
            case 1:
                return content.decode(errors="replace").encode(self.chance.choice(["utf-16", "utf-8-sig"]))
            case 2:
                return gzip.compress(content, 1, mtime=0)
            case 3:
                return content[:place] + content[place + self.chance.randint(1, 40) :]
        new = self.chance.choice([b"\xff\xff\xff\xff", b"\0\0", self.chance.randbytes(1)])
        return content[:place] + new + content[place + len(new) :]

    def _text(self, text: str, others: Sequence[str] = ()) -> str:
        """Documents hold documents: JSON in JSON, XML in JSON, and SQL in both."""
        rounds = range(self.chance.choice([1, 1, 2, 4]))
        with suppress(RecursionError):
            if self.chance.random() < 0.97 and (value := _as_json(text)) is not None:
                for _ in rounds:
                    self._change_json(value)
                return json.dumps(value)
            if self.chance.random() < 0.97 and (root := _as_xml(text)) is not None:
                for _ in rounds:
                    self._change_xml(root)
                return ElementTree.tostring(root, encoding="unicode")
        if text.startswith("{") and "}\n{" in text and self.chance.random() < 0.8:
            lines = text.split("\n")
            for place in self.chance.choices(range(len(lines)), k=len(rounds)):
                lines[place] = self._text(lines[place])
            return "\n".join(lines)
        return texts.changed(text, self.chance, self._words, others or self._texts)

    def _change_json(self, value: Any) -> None:
        chance = self.chance
        # By label first, or a long list of like items would take nearly every change.
        places = _grouped((label, (holder, key)) for label, holder, key in _places(value))
        if not places:
            return
        label = chance.choice(list(places))
        holder, key = chance.choice(places[label])
        old, donors = holder[key], self._values.get(label) or _ODD_VALUES
        match chance.randrange(10):
            case 0:
                del holder[key]
            case 1 | 2:
                holder[key] = deepcopy(chance.choice(_ODD_VALUES))
            case 3:
                holder[key] = deepcopy(chance.choice(donors))
            case 4:
                # From elsewhere in the same document, which makes loops and namesakes.
                other, place = chance.choice(places[chance.choice([label, chance.choice(list(places))])])
                holder[key] = deepcopy(other[place])
            case 5 if isinstance(holder, dict):
                holder[self._text(key)] = holder.pop(key)
            case _ if isinstance(old, str):
                others = [each for each in donors if isinstance(each, str)]
                holder[key] = (
                    chance.choice(self._words) if chance.random() < 0.15 else self._text(old, others)
                )
            case _ if isinstance(old, dict):
                donor, word = chance.choice(donors), chance.choice(self._words)
                if isinstance(donor, dict) and chance.random() < 0.6:
                    old.update(deepcopy({each: donor[each] for each in donor if each not in old}))
                else:
                    old[word] = deepcopy(chance.choice(self._values.get(word) or _ODD_VALUES + texts.ODD))
            case _ if isinstance(old, list) and old:
                old += [deepcopy(chance.choice(old)) for _ in range(chance.choice([1, 1, 20]))]
                chance.shuffle(old)
            case _:
                holder[key] = chance.choice(
                    [*texts.ODD, *(n for n in _ODD_VALUES if isinstance(n, int | float))]
                )

    def _change_xml(self, root: ElementTree.Element) -> None:
        chance = self.chance
        places = _grouped((child.tag, (parent, child)) for parent in root.iter() for child in parent)
        if not places:
            return
        parent, element = chance.choice(places[chance.choice(list(places))])
        donors = self._elements.get(element.tag) or [element]
        match chance.randrange(9):
            case 0:
                parent.remove(element)
            case 1:
                parent.append(deepcopy(element))
            case 2:
                parent.insert(0, deepcopy(chance.choice(donors)))
            case 3:
                element.text = chance.choice(places[chance.choice([element.tag, *places.keys() & {"name"}])])[
                    1
                ].text
            case 4:
                element.extend(deepcopy(list(chance.choice(donors))))
            case 5:
                ElementTree.SubElement(parent, chance.choice(self._words)).text = chance.choice(texts.ODD)
            case 6:
                element.text = chance.choice(self._words)
            case _:
                element.text = self._text(element.text or "", [each.text or "" for each in donors])


def _places(value: Any) -> Iterator[tuple[str, Any, Any]]:
    """Each value's label, holder and key. An item of a list is labelled after the list."""
    stack = [("", value)]
    while stack:
        outer, holder = stack.pop()
        for key in holder if isinstance(holder, dict) else range(len(holder)):
            label = key if isinstance(key, str) else f"{outer}[]"
            yield label, holder, key
            if isinstance(holder[key], dict | list):
                stack.append((label, holder[key]))


def _grouped(pairs: Iterable[tuple[str, Any]]) -> dict[str, list[Any]]:
    groups: dict[str, list[Any]] = {}
    for label, item in pairs:
        groups.setdefault(label, []).append(item)
    return groups


def _keep(donors: list[Any], value: Any) -> None:
    if len(donors) < _MOST_DONORS and value not in donors[-20:]:
        donors.append(value)


def _as_json(text: str) -> Any:
    with suppress(ValueError, RecursionError):
        return json.loads(text) if text.lstrip().startswith(("{", "[")) else None
    return None


def _as_xml(text: str) -> ElementTree.Element | None:
    with suppress(ElementTree.ParseError, ValueError, LookupError):
        return ElementTree.fromstring(text) if text.lstrip().startswith("<") else None
    return None
