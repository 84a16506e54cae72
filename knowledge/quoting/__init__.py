"""Writes other people's text into a comment so that it stays text.

A whole comment is parsed and written anew, so that only what this package writes is ever markup.
"""

import re
from collections.abc import Iterator, Sequence
from html import unescape

from markdown_it import MarkdownIt
from markdown_it.token import Token

from classifier.text.secrets import mask_secrets
from knowledge.quoting.spans import Span, code, fenced, is_blank, link, live_link, plain, write_line

__all__ = ["blockquote", "code", "fenced", "link", "plain", "quote"]

_WITH_HTML = MarkdownIt("commonmark").enable("table")
_WITHOUT_HTML = MarkdownIt("commonmark", {"html": False}).enable("table")
# What a reader never saw. Other tags, such as the placeholder in `pip install <name>`, are kept as text.
_UNSEEN = re.compile(
    r"<!--.*?(?:-->|$)|</?(?:a|b|i|p|u|br|hr|em|[ou]l|li|h\d|t[dhrt]|img|div|kbd|pre|su[bp]|code|span|table"
    r"|tbody|thead|video|source|strong|details|summary|picture|blockquote)(?:\s[^<>]*)?/?>",
    re.IGNORECASE | re.DOTALL,
)
_CONTAINERS = ("blockquote", "bullet_list", "ordered_list", "list_item", "table", "tr")


def quote(markdown: str, repository_url: str) -> str:
    """The same words, lists and code, with nothing left that acts, hides or leads to an unknown place."""
    return "\n\n".join(_blocks(iter(_WITH_HTML.parse(mask_secrets(markdown))), repository_url.rstrip("/")))


def blockquote(markdown: str) -> str:
    """Markdown that is already safe, shown as a quotation."""
    return "\n".join(f"> {line}" if line else ">" for line in markdown.split("\n"))


def _blocks(tokens: Iterator[Token], repository_url: str) -> list[str]:
    """The blocks up to the end of the current container."""
    blocks = []
    for token in tokens:
        kind = token.type.rpartition("_")[0]
        if token.type == "table_open":
            blocks.append(_table(tokens))
        elif kind in _CONTAINERS and token.nesting < 0:
            break
        elif kind in _CONTAINERS:
            inner = _blocks(tokens, repository_url)
            blocks.append(_container(kind, token, inner) if inner else "")
        elif token.type == "inline":
            lines = (
                write_line(line, repository_url) for line in _lines(token.children or [], repository_url)
            )
            blocks.append("\n".join(filter(None, lines)))
        elif token.type in ("fence", "code_block") and not is_blank(token.content):
            blocks.append(fenced(token.content, token.info.strip()))
        elif token.type == "html_block":
            text = _UNSEEN.sub("", token.content)
            if token.content.lstrip().lower().startswith("<pre"):
                blocks.append(fenced(unescape(text)))
            else:
                blocks += _blocks(iter(_WITHOUT_HTML.parse(text)), repository_url)
    return [block for block in blocks if block]


def _container(kind: str, opening: Token, blocks: Sequence[str]) -> str:
    if kind == "blockquote":
        return blockquote("\n\n".join(blocks))
    if kind != "list_item":
        return "\n".join(blocks)
    bullet = f"{opening.info}. " if opening.info else "- "
    first, *rest = "\n\n".join(blocks).split("\n")
    return "\n".join([bullet + first, *(line and " " * len(bullet) + line for line in rest)])


def _table(tokens: Iterator[Token]) -> str:
    """As code: in a cell, a bar would end a code span early."""
    rows: list[list[str]] = []
    for token in tokens:
        if token.type == "table_close":
            break
        if token.type == "tr_open":
            rows.append([])
        elif token.type == "inline":
            rows[-1].append(_UNSEEN.sub("", token.content))
    return fenced("\n".join(" | ".join(row) for row in rows))


def _lines(children: Sequence[Token], repository_url: str) -> Iterator[list[Span]]:
    line: list[Span] = []
    tokens = iter(children)
    for token in tokens:
        if token.type in ("softbreak", "hardbreak"):
            yield line
            line = []
        elif token.type == "link_open":
            line += _link(str(token.attrs["href"]), tokens, repository_url)
        else:
            line.append(_span(token))
    yield line


def _span(token: Token) -> Span:
    if token.type == "html_inline":
        return Span(" " if token.content.lower().startswith("<br") else _UNSEEN.sub("", token.content))
    if token.type in ("text", "code_inline"):
        return Span(token.content, is_code=token.type == "code_inline")
    if token.type in ("softbreak", "hardbreak"):
        return Span(" ")
    # Images and emphasis go, but `__init__` was never meant as emphasis.
    return Span("__" if token.markup == "__" else "")


def _link(url: str, tokens: Iterator[Token], repository_url: str) -> list[Span]:
    label = []
    for token in tokens:
        if token.type == "link_close":
            break
        label.append(_span(token))
    text = "".join(span.text for span in label)
    if is_blank(text):
        return []
    if text == url or "://" not in url:
        return label
    if target := live_link(url, repository_url):
        return [Span(text, url=target)]
    return [*label, Span(" ("), Span(url, is_code=True), Span(")")]
