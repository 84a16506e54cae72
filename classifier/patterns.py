"""Patterns run on RE2, in time linear in the text, so that no rule or report can stall the service."""

from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import re2

_PATTERN_MEMORY = 1 << 20
_SET_MEMORY = 32 << 20
_PLAINER = (("`", ""), ("*", ""), ("‘", "'"), ("’", "'"), ("“", '"'), ("”", '"'))


def flatten(text: str) -> bytes:
    """One line, less the marks that Markdown eats, so that every way of pasting reads the same."""
    for mark, plain in _PLAINER:
        text = text.replace(mark, plain)
    return b" ".join(text.replace("\xa0", " ").encode(errors="replace").split())


def search(pattern: str, text: bytes) -> Any:
    return _compiled(pattern).search(text)


def find_all(pattern: str, text: bytes) -> Any:
    return _compiled(pattern).finditer(text)


def any_found(patterns: Sequence[str], text: bytes) -> bool:
    return any(search(pattern, text) for pattern in patterns)


def captures(match: Any) -> dict[str, str]:
    named = match.groupdict().items()
    return {name.decode(): value.decode(errors="replace") for name, value in named if value}


class PatternSet:
    """Tries many patterns in one pass over the text."""

    def __init__(self, patterns: Sequence[str]) -> None:
        self._set = re2.Set.SearchSet(_options(_SET_MEMORY))
        for pattern in patterns:
            self._set.Add(_source(pattern))
        self._set.Compile()

    def found_in(self, text: bytes) -> list[int]:
        return sorted(self._set.Match(text) or ())


def _options(memory: int) -> Any:
    options = re2.Options()
    options.case_sensitive = False
    options.log_errors = False
    options.max_mem = memory
    return options


def _source(pattern: str) -> bytes:
    return pattern.replace("`", "").encode()


@lru_cache(maxsize=4096)
def _compiled(pattern: str) -> Any:
    return re2.compile(_source(pattern), _options(_PATTERN_MEMORY))
