"""Each comment of a thread, read once: who speaks, to whom, and what they do."""

import re
from dataclasses import dataclass
from typing import Literal

from classifier.issue import Comment, Issue
from classifier.text.secrets import mask_secrets
from knowledge.threads.paragraphs import Paragraph, read_paragraphs
from knowledge.threads.team import Team
from knowledge.threads.wording import Cue

Role = Literal["reporter", "team", "stranger"]

MAX_COMMENT_CHARACTERS = 20_000
# Enough of a quoted line to tell which comment it came from.
_QUOTED_CHARACTERS = 40
_QUOTES_LOOK_BACK = 50
_BRIEF_WORDS = 18
_SOUNDS_DONE = Cue.THANKS | Cue.METHOD | Cue.COURTESY
_MENTION = re.compile(r"(?<![\w`])@([A-Za-z0-9][\w-]*)")
_COMMENT_LINK = re.compile(r"#issuecomment-(\d{1,18})")
_COMMAND = re.compile(r"^\s*/knownfix\b.*", re.IGNORECASE | re.MULTILINE)
_CHINESE = re.compile("[\u4e00-\u9fff]")


@dataclass(frozen=True, slots=True)
class Remark:
    index: int
    comment: Comment
    role: Role
    is_vouched_for: bool  # by GitHub, as one of the team; also a reporter can be
    paragraphs: tuple[Paragraph, ...]
    cues: Cue
    outcome: Cue  # SOLVED, FAILED or NONE
    substance: int  # words that state or advise something
    has_code: bool
    mentions: frozenset[str]  # in lower case
    replies_to: int | None  # the comment that it quotes or links

    @property
    def author(self) -> str:
        return (self.comment.author or "").lower()

    @property
    def sentences(self) -> list[tuple[str, Cue]]:
        return [sentence for paragraph in self.paragraphs for sentence in paragraph.sentences]

    @property
    def own_text(self) -> str:
        return " ".join(paragraph.text for paragraph in self.paragraphs if paragraph.kind != "quote")

    def says(self, cues: Cue) -> bool:
        return bool(self.cues & cues)


def read_remarks(issue: Issue, team: Team) -> list[Remark]:
    """People's comments only, and none that was hidden."""
    remarks: list[Remark] = []
    for index, comment in enumerate(issue.comments):
        if comment.is_bot or comment.hidden:
            continue
        paragraphs = read_paragraphs(_COMMAND.sub("", mask_secrets(comment.body)[:MAX_COMMENT_CHARACTERS]))
        words = "\n".join(paragraph.text for paragraph in paragraphs if paragraph.kind == "words")
        cues, outcome, substance = Cue.NONE, Cue.NONE, 0
        for sentence, found in (sentence for paragraph in paragraphs for sentence in paragraph.sentences):
            cues |= found
            outcome = found & (Cue.SOLVED | Cue.FAILED) or outcome
            if found & (Cue.STATES | Cue.ADVICE):
                substance += len(sentence.split()) + len(_CHINESE.findall(sentence)) // 2
        is_plain_success = substance <= _BRIEF_WORDS and not cues & (Cue.TROUBLE | Cue.ASKS)
        if not outcome and Cue.WORKS in cues and is_plain_success and cues & _SOUNDS_DONE:
            outcome = Cue.SOLVED
        if outcome == Cue.SOLVED and Cue.STALE in cues:
            outcome = Cue.NONE  # "I no longer own the card, so it is solved for me"
        remarks.append(
            Remark(
                index=index,
                comment=comment,
                role=_role(issue, comment, team),
                is_vouched_for=team.vouches_for(comment, issue),
                paragraphs=tuple(paragraphs),
                cues=cues,
                outcome=outcome,
                substance=substance,
                has_code="`" in words or any(paragraph.kind == "code" for paragraph in paragraphs),
                mentions=frozenset(login.lower() for login in _MENTION.findall(words)),
                replies_to=_replied_to(paragraphs, words, remarks[-_QUOTES_LOOK_BACK:]),
            )
        )
    return remarks


def _role(issue: Issue, comment: Comment, team: Team) -> Role:
    if comment.author is not None and comment.author == issue.author:
        return "reporter"
    return "team" if team.includes(comment, issue) else "stranger"


def _replied_to(paragraphs: list[Paragraph], words: str, earlier: list[Remark]) -> int | None:
    linked = {int(comment_id) for comment_id in _COMMENT_LINK.findall(words)}
    quoted = [
        line.lstrip("> ")[:_QUOTED_CHARACTERS].strip()
        for paragraph in paragraphs
        if paragraph.kind == "quote"
        for line in paragraph.text.split("\n")
        if not re.match(r"\s*>\s*>", line)
    ]
    longest = max(quoted, key=len, default="")
    for remark in reversed(earlier):
        if remark.comment.id in linked or (longest and longest in remark.own_text):
            return remark.index
    return None
