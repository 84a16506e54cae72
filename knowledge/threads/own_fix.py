"""Reports that bring their own fix: they need no advice, and they answer the next reporter."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile

from classifier.facts import Report
from classifier.issue import Issue
from classifier.text.secrets import mask_secrets
from knowledge.threads.excerpt import excerpt, excerpt_of
from knowledge.threads.paragraphs import Paragraph, read_as_own, read_paragraphs
from knowledge.threads.wording import Cue

# A sentence must name the problem as over: "X works" is mostly a detail of the report.
_CURES = re.compile(
    r"\b(?:fix(?:ed|es)|(?:re)?solve[ds]|work(?:ed)? around) (?:it|this|that"
    r"|(?:the|my|this) (?:issue|problem|error))\b"
    r"|\b(?:fixed|solved|resolved) (?:by|after|with|when)\b|\b(?:fix|solve|resolve) (?:it|this)(?: \w+)? by\b"
    r"|\b(?:fix|solution|workaround) (?:for me )?(?:is|was) to\b|\bdid the trick\b"
    r"|\b(?:error|problem|issue) (?:goes away|went away|disappear(?:s|ed)|is gone)\b"
    r"|(?:可以?|即可|后|已经?|得以|成功)解决|解决了|解决(?:办法|方法|方案)(?:是|如下)|就(?:好|可以|正常)了",
    re.ASCII,
)
_UNDONE = re.compile(
    r"\b(?:not|never|no|nor|none|neither|nothing|cannot|\w+n't|if|whether|hope\w*|should|would|could|might"
    r"|may|will"
    r"|tried|supposed\w*|suggest\w*|claim\w*|said|says|others?|someone|people|but|however|partial\w*|how"
    r"|maybe|must|proper|although)\b|_ref_|can be|_link_"
    r"|[没未不无]|是否|如何|怎么|希望|但|据说|能否",
    re.ASCII,
)
_HEADING = re.compile(
    r"[\s#*_]*(?:my |the |temporary |current |known )?(?:solution|fix|workaround|解决(?:办法|方法|方案))s?"
    r"(?:[\s*_]*[:：]|[\s*_]*$)",
    re.IGNORECASE | re.MULTILINE,
)
_MAY_HOLD_ONE = re.compile(
    r"fix|solv|solution|work(?:ed)? ?around|trick|away|disappear|gone|解决|就.{1,2}了", re.IGNORECASE
)
_TITLE = re.compile(r"(?:solution|workaround|解决(?:办法|方法|方案)?)[:：][^?？]+$", re.IGNORECASE)
_NOTHING = re.compile(r"[\W_]*(?:no response|none|n/?a|unknown|tbd|not? |无|暂无|\Z)", re.IGNORECASE)
_PASSAGE_PARAGRAPHS = 3


@dataclass(frozen=True, slots=True)
class OwnFix:
    excerpt: str  # the reporter's Markdown
    # From the passage to the end of its section: all that a reader would follow.
    paragraphs: Sequence[Paragraph]


def own_fix(issue: Issue, report: Report) -> OwnFix | None:
    """Nobody has confirmed it: ask `is_harmless` before it is shown to anyone else."""
    if report.intent == "wish":
        return None
    paragraphs = read_paragraphs(mask_secrets(issue.body), worth_reading=_MAY_HOLD_ONE)
    if _TITLE.match(issue.title):
        return _own_fix(excerpt(issue.body), paragraphs)
    for position, paragraph in enumerate(paragraphs):
        if paragraph.kind == "words" and (_claims_cure(paragraph) or _heads_cure(paragraphs, position)):
            passage = _passage(paragraphs, position)
            if not _is_taken_back(passage):
                rest = takewhile(lambda later: not later.text.startswith("#"), paragraphs[position + 1 :])
                return _own_fix(excerpt_of(passage), [*passage, *rest])
    return None


def _own_fix(text: str, paragraphs: Sequence[Paragraph]) -> OwnFix | None:
    return OwnFix(text, read_as_own("\n\n".join(part.text for part in paragraphs))) if text else None


def _claims_cure(paragraph: Paragraph) -> bool:
    return any(
        _CURES.search(sentence) and Cue.ASKS not in cues and not _UNDONE.search(sentence)
        for sentence, cues in paragraph.sentences
    )


def _heads_cure(paragraphs: list[Paragraph], position: int) -> bool:
    """Issue forms leave such a heading empty."""
    if not _HEADING.match(paragraphs[position].text):
        return False
    text = "\n".join(paragraph.text for paragraph in _passage(paragraphs, position))
    under = _HEADING.sub("", text, count=1)
    return not _NOTHING.match(under) and not re.search(r"[?？]\s*$", under)


def _passage(paragraphs: list[Paragraph], position: int) -> list[Paragraph]:
    """With the code that it introduces or sums up, and all that stands under a bare heading."""
    first = paragraphs[position]
    follows_code = position > 0 and paragraphs[position - 1].kind == "code" and len(first.text) < 40
    passage = (
        paragraphs[max(0, position - 2) : position + 1]
        if follows_code and not _HEADING.match(first.text)
        else [first]
    )
    is_open = bool(_HEADING.fullmatch(first.text)) or first.text.rstrip().endswith((":", "："))
    for paragraph in paragraphs[position + 1 : position + 1 + _PASSAGE_PARAGRAPHS]:
        if paragraph.text.startswith("#") or not (is_open or paragraph.kind == "code"):
            break
        passage.append(paragraph)
    return passage


def _is_taken_back(passage: list[Paragraph]) -> bool:
    sentences = [cues for paragraph in passage for _, cues in paragraph.sentences]
    return bool(sentences) and bool(sentences[-1] & (Cue.FAILED | Cue.TROUBLE))
