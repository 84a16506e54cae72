"""The issue that a thread was declared to repeat."""

import re

from classifier.issue import Issue
from knowledge.threads.remarks import read_remarks
from knowledge.threads.team import NOBODY, Team, repository_url

_DECLARES = (
    r"(?:\b(?:dup(?:licated?|e)?\.? (?:issue )?(?:of|to|with)|in favou?r of|superseded by)|重复[于的]?)"
    r"[\s:：]*(?:issue )?[\[<]?(?:{0})|[与和] ?(?:{0}) ?重复"
)
_DOUBTS = re.compile(
    r"\b(?:not|\w+n't|possibl\w+|maybe|might|may|could|perhaps|if|whether)\b|[?？]|可能|不|是否",
    re.IGNORECASE,
)


def duplicate_target(issue: Issue, team: Team = NOBODY) -> int | None:
    """By GitHub's own mark, or by the last word of the team or the reporter on a closed issue."""
    if issue.duplicate_of is not None:
        return issue.duplicate_of
    if issue.state != "closed" or not any(
        re.search("(?i)dup|favo|supersed|重复", c.body) for c in issue.comments
    ):
        return None
    reference = rf"(?:#|{re.escape(repository_url(issue))}/issues/)(\d{{1,9}})(?!\d)"
    declares = re.compile(_DECLARES.format(reference), re.IGNORECASE)
    targets = [
        int(found[1] or found[2])
        for remark in read_remarks(issue, team)
        if remark.role != "stranger"
        for paragraph in remark.paragraphs
        if paragraph.kind == "words"
        for sentence in re.split(r"(?<=[.!?。])\s+(?!#)", paragraph.text)
        if (found := declares.search(sentence)) and not _DOUBTS.search(sentence)
    ]
    return next((number for number in reversed(targets) if number != issue.number), None)
