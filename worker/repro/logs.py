"""Cutting a log down without losing its failure, however much was printed before, inside or after it."""

import re
from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import BinaryIO

from worker.repro.messages import Cause

GAP = "[…]"
KEPT_BYTES = 256_000
_START_BYTES, _END_BYTES = 8_000, 48_000
# So many passages of each sort are kept from the log's start, and as many from its end.
_PASSAGES = 6
_BEFORE_BYTES, _AFTER_BYTES = 2_000, 3_400
_BLOCK_BYTES = 1 << 20
_LAST_FRAME = re.compile(rb'File "[^"\n]{1,500}", line \d+.{0,200}\n(?: {4}.{0,500}\n){0,9}+(?! +File ")')
_TROUBLE = re.compile(rb"error|exception|fatal|fail|abort|terminate", re.I)
# Part of a token would not be masked.
_CUT_AT_START, _CUT_AT_END = re.compile(rb"\A\S*"), re.compile(rb"(?<!\S)\S{1,200}\Z")


def read_log(file: BinaryIO, sought: str = "") -> str:
    """All of a short log. Of a long one, its ends and what lies round tracebacks, errors and `sought`."""
    size = file.seek(0, 2)
    if size <= KEPT_BYTES:
        return _read(file, 0, size).decode(errors="replace")
    spans = [(0, _START_BYTES), (size - _END_BYTES, size)]
    for pattern in (_LAST_FRAME, _TROUBLE, *([re.compile(sought.encode())] if sought else [])):
        places = _places(file, size, pattern)
        kept = (*islice(places, _PASSAGES), *deque(places, _PASSAGES))
        spans += [(max(0, place - _BEFORE_BYTES), min(size, place + _AFTER_BYTES)) for place in kept]
    passages = []
    for start, end in _merged(spans):
        passage = _read(file, start, end)
        passage = _CUT_AT_START.sub(b"", passage) if start else passage
        passages.append((_CUT_AT_END.sub(b"", passage) if end < size else passage).decode(errors="replace"))
    return f"\n\n{GAP}\n\n".join(passages)


def ending(log: str, error: Cause | None, *, lines: int, characters: int) -> str:
    """The log's end. If the error stands further up, its passage gets half of the room."""
    end = _last(log, lines, characters)
    opening = error.headline[:40] if error else ""
    if opening in end or (found := log.rfind(opening)) < 0:
        return end
    lines, characters = lines // 2 - 1, characters // 4 - len(GAP)
    line = log[found : found + characters].partition("\n")[0]
    passage = _last(log[:found] + line, lines, 2 * characters)
    return f"{passage}\n{GAP}\n{_last(log[found + len(line) :], lines, 2 * characters)}"


def _last(log: str, lines: int, characters: int) -> str:
    return "".join(log[-characters:].splitlines(keepends=True)[-lines:])


def _read(file: BinaryIO, start: int, end: int) -> bytes:
    file.seek(start)
    return file.read(end - start)


def _places(file: BinaryIO, size: int, pattern: re.Pattern[bytes]) -> Iterator[int]:
    """Where matches end, except those that the passage of the one before holds well."""
    position = 0
    for start in range(0, size, _BLOCK_BYTES):
        block = _read(file, start, start + _BLOCK_BYTES + _START_BYTES)
        while (found := pattern.search(block, max(0, position - start))) and found.start() < _BLOCK_BYTES:
            yield start + found.end()
            position = start + found.end() + _AFTER_BYTES // 3


def _merged(spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    merged: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if merged and start <= merged[-1][1]:
            merged[-1] = (merged[-1][0], max(end, merged[-1][1]))
        else:
            merged.append((start, end))
    return merged
