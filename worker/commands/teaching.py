"""The commands that the bot learns from: `duplicate` and `answer`."""

import re
from dataclasses import replace

from classifier.issue import TEAM_ROLES, Comment
from classifier.report import read_report
from knowledge.storage.issues import load_issue
from knowledge.storage.lessons import Lesson, save_lesson
from knowledge.storage.threads import merge_threads
from knowledge.threads.excerpt import excerpt
from knowledge.threads.responses import is_edited_since
from worker.actions.issues import CloseAsDuplicate
from worker.commands.parsing import Command, find_commands
from worker.commands.request import CannotError, Request
from worker.github.errors import RefusedError

_ISSUE = re.compile(
    r"(?:of\s+)?(?:#?|(?:https?://[^/\s]+/)?(?P<repository>[\w.-]+/[\w.-]+)(?:#|/issues/))(?P<number>\d{1,9})\b",
    re.IGNORECASE,
)
_COMMENT_LINK = re.compile(r"<?\S*#issuecomment-(\d{1,18})[>).]*")
_QUOTED_LINE = re.compile(r"^ {0,3}> ?(.*)$", re.MULTILINE)


def duplicate(request: Request) -> None:
    named = _ISSUE.match(request.command.argument)
    if not named:
        raise CannotError("Name the original, as in `/knownfix duplicate #123`.")
    number = int(named["number"])
    if (
        number == request.number
        or (named["repository"] or request.repository.name).lower() != request.repository.name.lower()
    ):
        raise CannotError("The original must be another issue of this repository.")
    try:
        original = request.github.issue(number)
    except RefusedError as error:
        raise CannotError(f"I cannot find issue {number}.") from error
    if original.is_pull_request or not original.id:
        raise CannotError(f"Number {number} is a pull request, not an issue.")
    request.act(CloseAsDuplicate(number=request.number, original=number, original_id=original.id))


def answer(request: Request) -> None:
    link, text = _COMMENT_LINK.fullmatch(request.command.argument), _written_fix(request.command)
    if link:
        fix = _linked_comment(request, int(link[1]))
    else:
        fix = request.comment.to_comment() if text else _comment_above(request)
    is_a_strangers = fix.author != request.author and fix.association not in TEAM_ROLES
    if is_a_strangers and is_edited_since(fix, request.comment.to_comment()):
        raise CannotError(
            "That comment was edited after your command. Read it again, and repeat the command."
        )
    error = read_report(request.issue.to_issue()).error
    lesson = Lesson(
        "answer",
        request.number,
        teacher=request.author,
        fingerprint=error.fingerprint if error else None,
        comment_id=fix.id,
        text=text,
    )
    with request.context.engine.begin() as connection:
        merge_threads(connection, request.repository.id, [replace(request.issue.to_issue(), comments=(fix,))])
        save_lesson(connection, request.repository.id, lesson)


def _written_fix(command: Command) -> str | None:
    """The words after the command, else those before it, else what it quotes. Thanks are no fix."""
    if _COMMENT_LINK.fullmatch(command.argument):
        return None
    if command.argument or excerpt(command.below):
        return f"{command.argument}\n{command.below}".strip()
    return excerpt(command.above) or "\n".join(_QUOTED_LINE.findall(command.above)).strip() or None


def after_edit(lesson: Lesson, edited: Comment) -> Lesson | None:
    """What an `answer` teaches once its comment is edited. Nobody has approved an outsider's new words."""
    if edited.author != lesson.teacher and edited.association not in TEAM_ROLES:
        return None
    if lesson.text is None:
        return lesson
    written = (_written_fix(command) for command in find_commands(edited.body) if command.name == "answer")
    return next((replace(lesson, text=text) for text in written if text), None)


def _linked_comment(request: Request, comment_id: int) -> Comment:
    try:
        linked = request.github.comment(comment_id)
    except RefusedError as error:
        raise CannotError("I cannot find the comment that you linked.") from error
    if linked.issue_url and not linked.issue_url.endswith(f"/issues/{request.number}"):
        raise CannotError(
            "That comment is in another thread. Give the command there, or write the fix after it."
        )
    if linked.user.automated:
        raise CannotError("That is a bot's comment. Link a person's, or write the fix after the command.")
    return linked.to_comment()


def _comment_above(request: Request) -> Comment:
    with request.context.engine.connect() as connection:
        thread = load_issue(connection, request.repository.id, request.number)
    for comment in reversed(thread.comments if thread else ()):
        if (
            comment.id
            and comment.id < request.comment.id
            and not (comment.is_bot or comment.hidden)
            and not find_commands(comment.body)
        ):
            return comment
    raise CannotError(
        "There is no comment above to take as the fix. Link one, or write the fix after the command."
    )
