"""What templates may do with a value."""

from collections.abc import Callable
from datetime import datetime

from knowledge.quoting.markdown_html import markdown_html
from knowledge.storage.columns import now

_UNITS = (("day", 86400), ("hour", 3600), ("minute", 60))


def ago(moment: datetime | None) -> str:
    if not moment:
        return "never"
    seconds = (now() - moment).total_seconds()
    for unit, length in _UNITS:
        if (count := int(seconds // length)) > 0:
            return f"{count} {unit}{'s' if count > 1 else ''} ago"
    return "just now"


def percent(share: float | None) -> str:
    return "–" if share is None else f"{share:.0%}"


FILTERS: dict[str, Callable[..., str]] = {
    "ago": ago,
    "markdown": markdown_html,
    "number": "{:,}".format,
    "percent": percent,
}
