"""Which comment solved a thread, and whether the bot may repeat it."""

from collections.abc import Sequence
from dataclasses import dataclass

from classifier.facts import Report
from classifier.issue import Issue
from knowledge.threads.evidence import REACH, Candidate, find_candidates, likelihood
from knowledge.threads.excerpt import excerpt_of
from knowledge.threads.familiar import Familiar, familiar_to
from knowledge.threads.grounds import CONFIRMED, OFFICIAL, Ground, Kind, kind_of
from knowledge.threads.harmless import is_harmless
from knowledge.threads.paragraphs import read_as_own
from knowledge.threads.remarks import MAX_COMMENT_CHARACTERS, Remark, read_remarks
from knowledge.threads.team import NOBODY, Team, repository_url
from knowledge.threads.trust import is_edited_since, is_spam, unendorsed_text

LEAST_CONFIDENCE = 0.7
NOT_HARMLESS = "it comes from outside the team, and is not plainly harmless"


@dataclass(frozen=True, slots=True)
class Resolution:
    comment_index: int
    quotable: bool
    confidence: float  # 0 to 1
    why: str
    excerpt: str  # the author's Markdown: pass it through `quote`. Empty where it must not be repeated.
    kind: Kind = "fix"
    proposed: bool = False  # not quotable, but worth a maintainer's look
    confirmed: bool = False  # by the reporter or the team
    helped: int = 0  # other users who say that it worked, where it is not confirmed


def resolve(issue: Issue, team: Team = NOBODY, familiar: Familiar | None = None) -> Resolution | None:
    """The best comment, whether or not it may be quoted to a reader who knows what is `familiar`."""
    remarks = read_remarks(issue, team)
    found = [
        (round(confidence, 2), candidate.remark.index, candidate)
        for candidate in find_candidates(issue, remarks)
        if (confidence := likelihood(issue, candidate)) >= LEAST_CONFIDENCE
    ]
    if not found or is_spam(issue, team):
        return None
    confidence, _, best = max(found, key=lambda ranked: ranked[:2])
    familiar = familiar or familiar_to(Report(), repository_url(issue), issue)
    return _resolution(issue, best, remarks, confidence, familiar)


def _resolution(
    issue: Issue, candidate: Candidate, remarks: Sequence[Remark], confidence: float, familiar: Familiar
) -> Resolution:
    remark, ground = candidate.remark, candidate.ground
    text, kind = excerpt_of(remark.paragraphs), kind_of(remark)
    unendorsed = "" if remark.is_vouched_for else unendorsed_text(remark, remarks)
    is_void = bool(unendorsed) and _is_edited_since_confirmed(candidate)
    is_safe = _is_wholly_harmless(unendorsed, _quotable_sources(issue, remark, remarks), familiar)
    objections = ["it was edited after that"] * is_void + [NOT_HARMLESS] * (not is_safe)
    is_useful = bool(text) and kind != "closing" and ground != Ground.NONE
    is_backed = ground in CONFIRMED or (remark.role == "team" and ground in OFFICIAL)
    stands_alone = remark.index < REACH or kind in ("verdict", "change")
    quotable = is_useful and is_backed and stands_alone and not objections
    return Resolution(
        comment_index=remark.index,
        quotable=quotable,
        confidence=confidence,
        why=", but ".join([ground.value, *objections[:1]]),
        excerpt="" if objections else text,
        kind=kind,
        proposed=is_useful and not quotable,
        confirmed=ground in CONFIRMED and not is_void,
        helped=candidate.helped,
    )


def _is_edited_since_confirmed(candidate: Candidate) -> bool:
    comment, replies = candidate.remark.comment, candidate.confirmations
    return bool(replies) and all(is_edited_since(comment, reply.comment) for reply in replies)


def _is_wholly_harmless(body: str, sources: Sequence[str], familiar: Familiar) -> bool:
    """Not just the excerpt: our comment sends its reader to the rest."""
    return len(body) <= MAX_COMMENT_CHARACTERS and is_harmless(read_as_own(body, sources), familiar)


def _quotable_sources(issue: Issue, remark: Remark, remarks: Sequence[Remark]) -> list[str]:
    """What a comment may quote without making it its own: the team's words, and somebody else's report."""
    teams = [other.comment.body for other in remarks if other.is_vouched_for]
    return teams if remark.role == "reporter" else [*teams, issue.body]
