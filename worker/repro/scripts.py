"""Which script a command means, and whether it is still the one that the maintainer saw."""

import html
import re
from datetime import datetime

from markdown_it import MarkdownIt

from classifier.issue import Issue
from classifier.script import find_script
from classifier.text.secrets import mask_secrets
from worker.commands.parsing import Command, find_commands
from worker.commands.request import CannotError
from worker.repro.messages import MAX_SCRIPT_CHARACTERS, Script

EDITED = (
    "The script was edited after the command, so I did not run it. Read it again, then repeat the command."
)
_MARKDOWN = MarkdownIt("commonmark")
_PYTHON, _SHELL = ("python", "python3", "py"), ("shell", "bash", "sh")
_UNSHOWN_HTML = re.compile(
    r"<!--.*?(?:-->|\Z)|<\?.*?(?:>|\Z)|<[/!]?[a-z\[](?:[^>\"']++|\"[^\"]*+\"?|'[^']*+'?)*+>?", re.S | re.I
)
# Reading a report adds the imports that go without saying.
_BARE_IMPORT = re.compile(r"(?:from [\w.]+ )?import [\w., ]+")


def given_script(command: Command) -> Script | None:
    """The first fenced block under the command."""
    for token in _MARKDOWN.parse(command.below):
        if token.type == "fence" and token.level == 0:
            language = token.info.strip().lower().partition(" ")[0]
            if language not in (*_PYTHON, *_SHELL):
                raise CannotError("Open the script's fence with `python` or `shell` after the backticks.")
            return Script(text=_bounded(token.content), language="python" if language in _PYTHON else "shell")
    return None


def reported_script(body: str) -> Script | None:
    text = find_script(mask_secrets(body))
    if text and not _is_shown(text, mask_secrets(body)):
        raise CannotError("The issue's page does not show all of its script, so I did not run it.")
    return Script(text=_bounded(text)) if text else None


def is_edited(
    script: Script, issue: Issue, given_in: int | None, commanded_at: datetime | None = None
) -> bool:
    """Whether the thread now holds another script: in the comment `given_in`, or else in the report."""
    if commanded_at and issue.updated_at and issue.updated_at < commanded_at:
        return False  # this copy of the thread is older than the command
    try:
        if given_in is None:
            return reported_script(issue.body) != script
        bodies = (comment.body for comment in issue.comments if comment.id == given_in)
        commands = (c for body in bodies for c in find_commands(body) if c.name in ("repro", "bisect"))
        return all(given_script(command) != script for command in commands)
    except CannotError:
        return True


def _bounded(text: str) -> str:
    if len(text) > MAX_SCRIPT_CHARACTERS:
        raise CannotError(f"The script is longer than {MAX_SCRIPT_CHARACTERS:,} characters.")
    return text


def _is_shown(script: str, body: str) -> bool:
    """A link's title or a tag's attribute can hold code that no reader sees."""
    shown = _letters(html.unescape(_UNSHOWN_HTML.sub("", _MARKDOWN.render(body))))
    return all(_letters(line) in shown for line in script.splitlines() if not _BARE_IMPORT.fullmatch(line))


def _letters(text: str) -> str:
    """Outside a fence, Markdown eats some of the punctuation."""
    return re.sub(r"[\W_]+", "", text)
