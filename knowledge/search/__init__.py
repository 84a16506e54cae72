"""Finding the earlier issues that a report resembles."""

import re

_LINK = re.compile(r"!?\[([^\[\]\n]{0,200}+)\]\([^()\s]{0,600}+\)?|https?://\S+|#\d{2,}\b")


def without_links(text: str) -> str:
    """The text without addresses and `#123`: a ranker that learns from links must not see them."""
    return _LINK.sub(lambda link: link[1] or " ", text)
