"""Finding the reported message in a log, and telling it from a script's echo of its own text."""

import ast
import re
import signal
from collections.abc import Iterator
from itertools import islice

from classifier.facts import Failure
from classifier.failures.fingerprint import fingerprint
from classifier.failures.occurrences import Occurrence, Weight
from classifier.failures.text import MESSAGE_LIMIT, line_after, line_before, squeezed
from worker.repro.messages import Cause, Script

_MOST_LINES = 200
_OPENING_CHARACTERS = 40
_OPENING_WORDS, _FEWEST_WORDS = 6, 3
_WORD = re.compile(r"[A-Za-z]\w+|[^\W\x00-\x7f]")
_PATH = re.compile(r"(?<!\S)[^\s/\\]*+[/\\]\S*+")
_RAISING_CALLS = ("warn", "warning", "exit")
_WARNING_LABEL = re.compile(r"\W*\w*warning\b", re.I)
_CRASH_NOTICES = tuple(filter(None, map(signal.strsignal, signal.valid_signals())))


def opening_pattern(cause: Cause) -> str:
    """How its message starts, whatever the numbers and paths. A word or two need the type before them."""
    name, message = _split(cause)
    words = message.split()[:_OPENING_WORDS]
    if name and len(_WORD.findall(" ".join(word for word in words if not _PATH.match(word)))) < _FEWEST_WORDS:
        words.insert(0, f"{name.rpartition('.')[2]}:")
    return " +".join(
        _PATH.pattern if _PATH.match(word) else r"\d\w{0,20}".join(map(re.escape, re.split(r"\d\w*", word)))
        for word in words
    )


def find_printed(cause: Cause, log: str) -> Iterator[tuple[str, str]]:
    """Each line that holds the cause's message, under any label or none, with the message as it is there."""
    name, message = _split(cause)
    known = {cause.gist, _gist(name, message)}
    for found in islice(re.finditer(opening_pattern(cause), log), _MOST_LINES if message else 0):
        printed = log[found.start() : found.start() + MESSAGE_LIMIT]
        printed = printed.removeprefix(f"{name.rpartition('.')[2]}: ")
        if _gist(name, printed) in known:
            line = line_before(log, found.start()) + line_after(log, found.start())
            yield line, printed.partition("\n")[0].rstrip()


def repeats_line(cause: Cause, log: str) -> bool:
    """A failure that is neither an exception nor a crash shows by being printed, whoever holds its words."""
    if cause.is_typed or cause.headline.startswith(_CRASH_NOTICES):
        return False
    return cause.headline in map(str.strip, log.splitlines())


def is_echo(failure: Failure, log: str, script: Script) -> bool:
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


def _split(cause: Cause) -> tuple[str, str]:
    name, _, message = cause.headline.partition(": ")
    return (name, message) if cause.is_typed else ("", cause.headline)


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
