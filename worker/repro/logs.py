"""A run's log: cutting it down without losing its failure, and finding the reported message in it."""

import ast
import re
import signal
from collections import deque
from collections.abc import Iterator
from itertools import islice
from typing import BinaryIO

from classifier.facts import Failure
from classifier.failures.fingerprint import fingerprint
from classifier.failures.occurrences import Occurrence, Weight
from classifier.failures.text import MESSAGE_LIMIT, line_after, line_before, squeezed
from classifier.text.words import words
from worker.repro.messages import Cause, Script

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

_MOST_LINES = 200
_OPENING_CHARACTERS = 40
_OPENING_WORDS, _FEWEST_WORDS = 6, 3
_PATH = re.compile(r"(?<!\S)[^\s/\\]*+[/\\]\S*+")
_RAISING_CALLS = ("warn", "warning", "exit")
_WARNING_LABEL = re.compile(r"\W*\w*warning\b", re.I)
_CRASH_NOTICES = tuple(filter(None, map(signal.strsignal, signal.valid_signals())))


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


def log_tail(log: str, error: Cause | None, *, lines: int, characters: int) -> str:
    """The log's end. If the error stands further up, its passage gets half of the room."""
    end = _last(log, lines, characters)
    opening = error.headline[:40] if error else ""
    if opening in end or (found := log.rfind(opening)) < 0:
        return end
    lines, characters = lines // 2 - 1, characters // 4 - len(GAP)
    line = log[found : found + characters].partition("\n")[0]
    passage = _last(log[:found] + line, lines, 2 * characters)
    return f"{passage}\n{GAP}\n{_last(log[found + len(line) :], lines, 2 * characters)}"


def opening_pattern(cause: Cause) -> str:
    """How its message starts, whatever the numbers and paths. A word or two need the type before them."""
    name, message = cause.type_and_message
    opening = message.split()[:_OPENING_WORDS]
    prose = words(" ".join(word for word in opening if not _PATH.match(word)))
    telling = [word for word in prose if not word.isascii() or (len(word) > 1 and not word[0].isdigit())]
    if name and len(telling) < _FEWEST_WORDS:
        opening.insert(0, f"{name.rpartition('.')[2]}:")
    return " +".join(
        _PATH.pattern if _PATH.match(word) else r"\d\w{0,20}".join(map(re.escape, re.split(r"\d\w*", word)))
        for word in opening
    )


def find_printed(cause: Cause, log: str) -> Iterator[tuple[str, str]]:
    """Each line that holds the cause's message, under any label or none, with the message as it is there."""
    name, message = cause.type_and_message
    known = {cause.gist, _gist(name, message)}
    for found in islice(re.finditer(opening_pattern(cause), log), _MOST_LINES if message else 0):
        printed = log[found.start() : found.start() + MESSAGE_LIMIT]
        printed = printed.removeprefix(f"{name.rpartition('.')[2]}: ")
        if _gist(name, printed) in known:
            line = line_before(log, found.start()) + line_after(log, found.start())
            yield line, printed.partition("\n")[0].rstrip()


def repeats_line(cause: Cause, log: str) -> bool:
    """Whether the log repeats a reported line that is neither an exception nor a crash."""
    if cause.is_typed or cause.headline.startswith(_CRASH_NOTICES):
        return False
    return cause.headline in map(str.strip, log.splitlines())


def is_scripts_own_text(failure: Failure, log: str, script: Script) -> bool:
    """Whether the script's own text accounts for the failure's showing in the log."""
    text, places = squeezed(script.text), {f'File "{frame.file}"' for frame in failure.frames}
    if any(place in log and squeezed(place) not in text for place in places):
        return False  # the interpreter wrote this frame
    if places and all(squeezed(frame.file) in text for frame in failure.frames):
        return True
    opening = (failure.message or failure.headline).partition("\n")[0][:_OPENING_CHARACTERS]
    if squeezed(opening) in squeezed(_literals(script)) and squeezed(opening):
        return True
    sources = [line.strip() for line in script.text.splitlines() if opening in line]
    lines = [line for line in log.splitlines() if opening in line]
    return bool(lines) and all(any(source in line for source in sources) for line in lines)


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


def _gist(name: str, message: str) -> str:
    return fingerprint(Occurrence(0, 0, name or None, message, Weight.EXCEPTION))


def _literals(script: Script) -> str:
    """The strings that it could print, without those that it raises or warns of. Of a shell script, all."""
    try:
        nodes: list[ast.AST] = [ast.parse(script.text)] if script.language == "python" else []
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        nodes = []
    strings = [] if nodes else [script.text]
    while nodes:
        node = nodes.pop()
        if isinstance(node, ast.Constant) and isinstance(node.value, str | bytes):
            strings.append(node.value if isinstance(node.value, str) else node.value.decode(errors="replace"))
        elif not _raises(node):
            nodes += reversed(list(ast.iter_child_nodes(node)))
    return "".join(strings)


def _raises(node: ast.AST) -> bool:
    if isinstance(node, ast.Call):
        name = getattr(node.func, "attr", getattr(node.func, "id", ""))
        opening = str(getattr(node.args[0], "value", "")) if node.args else ""
        return name in _RAISING_CALLS or bool(_WARNING_LABEL.match(opening))
    return isinstance(node, ast.Raise | ast.Assert)
