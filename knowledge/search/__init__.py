"""Finding the earlier issues that a report resembles."""

import re

# References go too: a ranker that learns from links must not see them in the text.
_LINK = re.compile(r"!?\[([^\[\]\n]{0,200}+)\]\([^()\s]{0,600}+\)?|https?://\S+|#\d{2,}\b")


def without_links(text: str) -> str:
    return _LINK.sub(lambda link: link[1] or " ", text)
