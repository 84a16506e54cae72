"""Whose word stands behind a text: an endorsement, a confirmation that still holds, a spam verdict."""

import re
from collections.abc import Iterable, Sequence

from classifier.issue import Comment, Issue
from knowledge.threads import phrases
from knowledge.threads.paragraphs import Paragraph, read_sentences
from knowledge.threads.remarks import Remark
from knowledge.threads.team import Team
from knowledge.threads.wording import Cue

# Not the spam in a log, nor the garbage that is collected.
_SPAM = re.compile(
    r"(?<!not.)(?<!n't.)(?<!log.)\b(?:spam|abuse|malware|malicious|scam|phishing)\b|垃圾(?!回收)|广告|恶意",
    re.IGNORECASE,
)
_CLOSES_AS_SPAM = re.compile(rf"\bclos\w+ (?:\w+ ){{0,2}}as (?:{_SPAM.pattern})", re.IGNORECASE)
_CODE = re.compile(r"```\w*\n(.*?)```|`([^`]+)`", re.DOTALL)
_VERDICT_CHARACTERS = 120
_ITS_OWN = Cue.ADVICE | Cue.METHOD | Cue.SHIPPED | Cue.CAUSE | Cue.ASKS


def is_spam(issue: Issue, team: Team) -> bool:
    """Locked or labelled as spam, or closed by the team as such, in those words or with a short last one."""
    if "spam" in (issue.lock_reason, issue.state_reason) or any(map(_SPAM.search, issue.labels)):
        return True
    said = [comment.body for comment in issue.comments if team.includes(comment, issue)]
    if issue.state != "closed" or not said:
        return False
    may_be_verdict = len(said[-1]) <= _VERDICT_CHARACTERS and "`" not in said[-1]
    return bool(may_be_verdict and _SPAM.search(said[-1])) or any(map(_CLOSES_AS_SPAM.search, said))


def is_edited_since(comment: Comment, reply: Comment) -> bool:
    """An edit without a date may have come at any time."""
    written, changed = comment.created_at, comment.updated_at
    if not (comment.edited or (written and changed and changed > written)):
        return False
    return not (changed and reply.created_at) or changed >= reply.created_at


def unendorsed_text(remark: Remark, remarks: Sequence[Remark]) -> str:
    """
    The part of a comment that the team has not called right. An endorsement must leave no doubt which comment
    it means, and a later warning takes it back. One that repeats just the code leaves the words around it.
    """
    for reply in reversed(remarks):
        if not reply.is_vouched_for or reply.index <= remark.index:
            continue
        if phrases.WARNS.search(_words(reply)):
            break
        if not approves(reply) or is_edited_since(remark.comment, reply.comment):
            continue
        if not reply.has_code and _candidates(reply, remarks) == [remark.index]:
            return ""
        if (code := _code(remark.own_text)) and code in (_code(reply.own_text), _quoted_code(reply)):
            return _CODE.sub(" it ", remark.comment.body)
    return remark.comment.body


def approves(reply: Remark) -> bool:
    """Beside advice or a change of its own, "this is the fix" means that. A question leaves doubt."""
    words = _words(reply)
    if not (vouches := phrases.VOUCHES.match(words)) or phrases.RESERVATION.search(words):
        return False
    goes_on = any(cues & _ITS_OWN for _, cues in read_sentences(words[vouches.end() :].lstrip(", ")))
    links_elsewhere = "_ref_" in words or ("_link_" in words and reply.replies_to is None)
    return not (goes_on or links_elsewhere)


def _code(text: str) -> list[str]:
    return " ".join(block or span for block, span in _CODE.findall(text)).split()


def _quoted_code(reply: Remark) -> list[str]:
    """Beside code of its own, a reply approves of that instead."""
    lines = [] if reply.has_code else _lines(p for p in reply.paragraphs if p.kind == "quote")
    return _code("\n".join(lines)) or " ".join(lines).split()


def _words(reply: Remark) -> str:
    return "\n".join(sentence for sentence, _ in reply.sentences)


def _candidates(reply: Remark, remarks: Sequence[Remark]) -> list[int]:
    """The comments that a reply may be about: what it quotes whole or links, else whom it names, else any."""
    earlier = [other for other in remarks if other.index < reply.index]
    if quoted := _lines(paragraph for paragraph in reply.paragraphs if paragraph.kind == "quote"):
        return [other.index for other in earlier if _lines(other.paragraphs) == quoted]
    if reply.replies_to is not None:
        return [reply.replies_to]
    # A bot's comment and a hidden one are no remarks, but may be meant as well.
    indexes = (
        [r.index for r in earlier if r.author in reply.mentions] if reply.mentions else range(reply.index)
    )
    confirmations = {other.index for other in earlier if _only_confirms(other)}
    return [index for index in indexes if index not in confirmations]


def _lines(paragraphs: Iterable[Paragraph]) -> list[str]:
    lines = (line.lstrip("> ").rstrip() for paragraph in paragraphs for line in paragraph.text.split("\n"))
    return [line for line in lines if line]


def _only_confirms(remark: Remark) -> bool:
    adds_something = remark.has_code or remark.says(Cue.METHOD | Cue.ADVICE | Cue.ASKS)
    return remark.role == "reporter" and remark.outcome == Cue.SOLVED and not adds_something
