"""Our comments as HTML, for pages and reports."""

import re
from collections.abc import Sequence
from html import escape
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.token import Token
from markupsafe import Markup

_OWN_TAG = re.compile(r"&lt;(/?(?:sub|details|summary|br))&gt;")


def _html_as_text(renderer: Any, tokens: Sequence[Token], index: int, *_: Any) -> str:
    """Only the few tags that we write ourselves are let through."""
    return _OWN_TAG.sub(r"<\1>", escape(tokens[index].content))


# GitHub keeps a comment's line breaks.
_MARKDOWN = MarkdownIt("commonmark", {"breaks": True}).enable("table").disable("image")
_MARKDOWN.add_render_rule("html_inline", _html_as_text)
_MARKDOWN.add_render_rule("html_block", _html_as_text)


def markdown_html(markdown: str) -> Markup:
    return Markup(_MARKDOWN.render(markdown))
