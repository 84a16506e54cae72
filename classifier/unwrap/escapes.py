"""Colour codes, HTML and string escapes."""

import html
import re

from classifier.text import unix_line_ends

# The escape byte arrives as itself, spelled out in several ways, or not at all.
_COLOUR = re.compile(
    r"(?:\x1b|\ufffd|␛|\^\[|#033|\\033|\\x1b|\\u001b|\\e)\[[\d;?]{0,20}[mKJAGhl]"
    r"|\[\d\d?(?:;\d{1,3}){0,8}m(?!\])"
)
_ENTITY = re.compile(r"&(?:lt|gt|amp|quot|apos|nbsp|#\d{2,4}|#x[\da-fA-F]{2,4});")
_PRE = re.compile(r"<pre(?: [^<>\n]{0,200})?>(?:<code[^<>\n]{0,200}>)?\n?|(?:</code>)?</pre>")
_BREAK = re.compile(r"<br ?/?>\n?")
_COLAB_LINK = re.compile(r"\[([^\[\]\n]{1,300})\]\(https://localhost:8080/#?\)")
_ESCAPED_TRACEBACK = re.compile(r'\\n *(?:File \\?"|Traceback \(most)|\(most recent call last\):?(?:\\r)?\\n')
_ESCAPE = re.compile(r"""\\([nrt"'\\])""")
_ESCAPED = {"n": "\n", "r": "", "t": "\t"}


def unescape(text: str) -> str:
    text = _COLOUR.sub("", unix_line_ends(text)).replace("\x1b", "")
    if "<" in text:
        text = _BREAK.sub("\n", _PRE.sub(_as_fence, text))
    text = _ENTITY.sub(lambda entity: html.unescape(entity[0]), text).replace("\xa0", " ")
    if "localhost:8080" in text:
        text = _COLAB_LINK.sub(r"\1", text)
    if "\\n" in text:
        text = "\n".join(_unquoted(line) for line in text.split("\n"))
    return text


def _as_fence(tag: re.Match[str]) -> str:
    starts_line = tag.start() == 0 or tag.string[tag.start() - 1] == "\n"
    return "```\n" if starts_line else "\n```\n"


def _unquoted(line: str) -> str:
    """A traceback inside a JSON string or a repr gets its lines back."""
    if "\\n" not in line or not _ESCAPED_TRACEBACK.search(line):
        return line
    return _ESCAPE.sub(lambda escape: _ESCAPED.get(escape[1], escape[1]), line)
