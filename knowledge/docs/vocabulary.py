"""The subjects that a text names, whichever of the usual words it uses for them."""

import re
from collections import defaultdict
from pathlib import Path
from typing import NamedTuple

import yaml

from classifier.text.words import WORD, short_stem

# An underscore, the ending of a contraction, and the joint in `python3.12`.
_GAP = re.compile(r"_|(?<=[a-z])['’](?:[dmst]|ll|re|ve)\b|(?<=python)(?=\d)", re.IGNORECASE | re.ASCII)
_LONGEST_PHRASE = 5


class Subject(NamedTuple):
    written: str
    meanings: frozenset[str]  # two texts name the same subject if they have one in common


def _stems(text: str) -> tuple[str, ...]:
    return tuple(short_stem(word.lower()) for word in WORD.findall(_GAP.sub(" ", text)))


def _read_phrases() -> dict[tuple[str, ...], set[str]]:
    """Each phrase with the groups that it is in; a plain one is in none."""
    listed = yaml.safe_load(Path(__file__).with_suffix(".yaml").read_text(encoding="utf-8"))
    phrases: defaultdict[tuple[str, ...], set[str]] = defaultdict(set)
    for group in listed["same"]:
        for phrase in group.split():
            phrases[_stems(phrase)].add(group)
    return {**phrases, **{_stems(phrase): set() for phrase in listed["plain"].split()}}


_PHRASES = _read_phrases()


def subjects(text: str) -> list[Subject]:
    """Listed phrases, other words, and other Chinese characters one by one."""
    text = _GAP.sub(" ", text)
    words, stems = list(WORD.finditer(text)), _stems(text)
    found, start = [], 0
    while start < len(words):
        tried = (stems[start : start + length] for length in range(_LONGEST_PHRASE, 0, -1))
        phrase = next((phrase for phrase in tried if phrase in _PHRASES), stems[start : start + 1])
        if meanings := _PHRASES.get(phrase, phrase):
            written = text[words[start].start() : words[start + len(phrase) - 1].end()]
            found.append(Subject(written, frozenset(meanings)))
        start += len(phrase)
    return found


def unnamed(wanted: list[Subject], text: str) -> list[Subject]:
    """Those that the text does not name."""
    stems = _stems(text)
    named = set(stems).union(
        *(subject.meanings for subject in subjects(text)), *(_PHRASES.get((stem,), ()) for stem in stems)
    )
    return [subject for subject in wanted if not subject.meanings & named]
