"""Whose word stands behind a text: an endorsement, a confirmation that still holds, a spam verdict."""

import re
from collections.abc import Iterable, Sequence

from classifier.issue import Comment, Issue
from knowledge.threads import phrases
from knowledge.threads.paragraphs import Paragraph
from knowledge.threads.remarks import Remark
from knowledge.threads.team import Team
from knowledge.threads.wording import Cue

_SPAM = re.compile(r"\b(?:spam|abuse|malware|malicious|scam|phishing)\b|垃圾|广告|恶意", re.IGNORECASE)
_VERDICT_CHARACTERS = 120


def is_spam(issue: Issue, team: Team) -> bool:
    """Locked or labelled as spam, or closed with the team's short last word that it is."""
    if "spam" in (issue.lock_reason, issue.state_reason) or any(map(_SPAM.search, issue.labels)):
        return True
    last = [comment.body for comment in issue.comments if team.includes(comment, issue)][-1:]
    return issue.state == "closed" and any(len(b) <= _VERDICT_CHARACTERS and _SPAM.search(b) for b in last)


def is_edited_since(comment: Comment, reply: Comment) -> bool:
    """An edit without a date may have come at any time."""
    written, changed = comment.created_at, comment.updated_at
    if not (comment.edited or (written and changed and changed > written)):
        return False
    return not (changed and reply.created_at) or changed >= reply.created_at


def is_endorsed(remark: Remark, remarks: Sequence[Remark]) -> bool:
    """Whether a team member said that this very text is right, and left no doubt which one they meant."""
    return any(
        reply.is_vouched_for
        and reply.index > remark.index
        and _approves(reply)
        and _candidates(reply, remarks) == [remark.index]
        and not is_edited_since(remark.comment, reply.comment)
        for reply in remarks
    )


def _approves(reply: Remark) -> bool:
    """Beside code or a change of its own, "this is the fix" means that."""
    words = "\n".join(sentence for sentence, _ in reply.sentences)
    has_its_own = reply.has_code or "_ref_" in words or ("_link_" in words and reply.replies_to is None)
    stated = (sentence for sentence, cues in reply.sentences if Cue.ASKS not in cues)
    return not (has_its_own or phrases.RESERVATION.search(words)) and any(map(phrases.VOUCHES.search, stated))


def _candidates(reply: Remark, remarks: Sequence[Remark]) -> list[int]:
    """The comments that a reply may be about: what it quotes whole or links, else whom it names, else any."""
    earlier = [other for other in remarks if other.index < reply.index]
    if quoted := _lines(paragraph for paragraph in reply.paragraphs if paragraph.kind == "quote"):
        return [other.index for other in earlier if _lines(other.paragraphs) == quoted]
    if reply.replies_to is not None:
        return [reply.replies_to]
    if reply.mentions:
        earlier = [other for other in earlier if other.author in reply.mentions]
    return [other.index for other in earlier if not _only_confirms(other)]


def _lines(paragraphs: Iterable[Paragraph]) -> list[str]:
    lines = (line.lstrip("> ").rstrip() for paragraph in paragraphs for line in paragraph.text.split("\n"))
    return [line for line in lines if line]


def _only_confirms(remark: Remark) -> bool:
    adds_something = remark.has_code or remark.says(Cue.METHOD | Cue.ADVICE | Cue.ASKS)
    return remark.role == "reporter" and remark.outcome == Cue.SOLVED and not adds_something
