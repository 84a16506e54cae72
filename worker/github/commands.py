"""Finding `/knownfix` commands in a comment."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from markdown_it import MarkdownIt

from classifier.text import unix_line_ends
from classifier.text.markdown import inline_code, replace_code

MAX_COMMANDS = 10
_COMMAND = re.compile(r"[ \t]*/knownfix(?:[ \t]+(?P<name>\S+)(?P<argument>.*))?[ \t]*", re.IGNORECASE)
# HTML that begins inside a paragraph can run over several lines.
_HTML_LITERAL = re.compile(
    r"<!--.*?(?:-->|\Z)|<(pre|code|blockquote)\b.*?(?:</\1>|\Z)", re.DOTALL | re.IGNORECASE
)
_BLOCKS = MarkdownIt("commonmark").disable("inline")


@dataclass(frozen=True, slots=True)
class Command:
    name: str
    argument: str = ""
    below: str = ""  # the text under it, up to the next command
    above: str = ""  # the text over it, from the command before


def find_commands(comment: str) -> list[Command]:
    """Those that start a line of the comment's own prose: not in code, and not in a quote."""
    if "/knownfix" not in comment.lower():
        return []
    lines = unix_line_ends(comment).split("\n")
    found = [(n, match) for n in _prose_lines("\n".join(lines)) if (match := _COMMAND.fullmatch(lines[n]))]
    edges = [-1, *(n for n, _ in found), len(lines)]
    between = ["\n".join(lines[start + 1 : end]).strip("\n") for start, end in pairwise(edges)]
    commands = [
        Command(
            (match["name"] or "help").lower().rstrip(".,:!"),
            (match["argument"] or "").strip(),
            below=between[position + 1],
            above=between[position],
        )
        for position, (_, match) in enumerate(found)
    ]
    return commands[:MAX_COMMANDS]


def _prose_lines(text: str) -> Iterator[int]:
    visible = _HTML_LITERAL.sub(lambda found: _blanked(found[0]), _without_inline_code(text)).split("\n")
    return (n for paragraph in _paragraphs(text) for n in paragraph if visible[n].strip().startswith("/"))


def _without_inline_code(text: str) -> str:
    """Fenced code goes too, so that a `<pre>` inside it opens nothing."""
    lines = text.split("\n")
    for token in _BLOCKS.parse(text):
        if token.map and token.type in ("inline", "fence", "code_block"):
            start, end = token.map
            block = "\n".join(lines[start:end])
            if token.type == "inline":
                kept = replace_code(block, inline_code(block), lambda code: _blanked(code.text))
            else:
                kept = "\n" * block.count("\n")
            lines[start:end] = kept.split("\n")
    return "\n".join(lines)


def _paragraphs(text: str) -> Iterator[range]:
    quote_depth = 0
    for token in _BLOCKS.parse(text):
        if token.tag == "blockquote":
            quote_depth += token.nesting
        elif token.type == "inline" and token.map and not quote_depth:
            yield range(*token.map)


def _blanked(text: str) -> str:
    return "\n".join("_" for _ in text.split("\n"))
