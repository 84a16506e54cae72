"""How likely each comment of a thread is to be its solution: a logistic model over what the thread says.

benchmarks/resolutions.py fits weights.json.
"""

import json
import math
import re
from collections.abc import Container, Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from classifier.issue import Issue
from knowledge.threads.echoes import Echo, find_echoes, stems, tells_solution
from knowledge.threads.grounds import CONFIRMED, Ground, ground_of, kind_of
from knowledge.threads.remarks import Remark
from knowledge.threads.wording import Cue

WEIGHTS_FILE = Path(__file__).with_name("weights.json")
WEIGHTS: dict[str, float] = json.loads(WEIGHTS_FILE.read_text(encoding="utf-8"))
# The longest thread that the weights were fitted to; a comment is judged by no more context than that.
REACH = 12

_ECHOES = [name for name in Echo.__slots__ if name != "confirmations"]
_FULL_WORDS = 80
_ASKS = re.compile(r"[?？]|^(?:how|what|is|does|can|why)\b|如何|怎么", re.IGNORECASE)
_WORDINGS = {
    "we": re.compile(r"\b(?:we|our)\b|我们"),
    "you": re.compile(r"\byour?\b|[你您]"),
    "I": re.compile(r"\b(?:i|my)\b|我(?!们)"),
    "a version": re.compile(r"\d\.\d"),
    "a link": re.compile("_link_|_ref_"),
    "hope this helps": re.compile(r"hope (?:this|that|it)"),
    "plans": re.compile(
        r"\bplan(?:s|ned)\b|will (?:be )?(?:support|come|part|add|fixed|in)|next release|计划"
    ),
}


@dataclass(frozen=True, slots=True)
class Candidate:
    remark: Remark
    ground: Ground
    signals: dict[str, float]
    helped: int = 0  # other users who say that it worked
    confirmations: Sequence[Remark] = ()


def find_candidates(issue: Issue, remarks: Sequence[Remark]) -> Iterator[Candidate]:
    """Every comment but those that the reporter says failed."""
    reporter, topic = (issue.author or "").lower(), stems(issue.title)
    echoes = find_echoes(remarks, reporter)
    last_reply = next((remark for remark in reversed(remarks) if remark.role == "reporter"), None)
    failure = last_reply.index if last_reply and last_reply.outcome == Cue.FAILED else -1
    for position, remark in enumerate(remarks):
        echo = echoes.get(remark.index)
        if echo and echo.failed:
            continue
        earlier, later = (
            remarks[max(0, position - REACH) : position],
            remarks[position + 1 : position + REACH],
        )
        ground = ground_of(remark, echo, len(echoes))
        speaker = "reporter" if remark.role == "reporter" else "other"
        own = _said(remark) | _answered(later) | {"first": not earlier, "last": not later}
        signals = {
            **{f"{speaker}: {name}": value for name, value in own.items()},
            **{f"echo {name}": bool(echo and getattr(echo, name)) for name in _ECHOES},
            **_surroundings(remark, earlier, later, echoes),
            f"by {remark.role}": 1,
            f"ground {ground.name}": 1,
            "constant": 1,
            "comments": math.log(min(len(remarks), REACH)),
            "ends in failure": remark.index < failure,
            "to someone else": bool(remark.mentions) and reporter not in remark.mentions,
            "title asks": bool(_ASKS.search(issue.title)),
            "on topic": 2 * len(topic & stems(remark.own_text)) / max(1, len(topic)),
        }
        helped, confirmations = (len(echo.helped), echo.confirmations) if echo else (0, [])
        yield Candidate(remark, ground, signals, helped, confirmations)


def likelihood(issue: Issue, candidate: Candidate) -> float:
    odds = sum(WEIGHTS.get(name, 0) * value for name, value in candidate.signals.items())
    return 1 / (1 + math.exp(-odds - _standing(issue, candidate)))


def _said(remark: Remark) -> dict[str, float]:
    words = "\n".join(text for text, _ in remark.sentences)
    return {
        **{f"says {cue.name}": 1 for cue in remark.cues},
        **{f"writes {name}": 1 for name, wording in _WORDINGS.items() if wording.search(words)},
        f"outcome {remark.outcome.name}": 1,
        f"kind {kind_of(remark)}": 1,
        "length": _length(remark),
        "pasted": math.log1p(min(len(remark.comment.body), 6000) / 300),
        "questions": math.log1p(sum(Cue.ASKS in cues for _, cues in remark.sentences)),
        "code": remark.has_code,
        "tells a solution": tells_solution(remark),
    }


def _answered(later: Sequence[Remark]) -> dict[str, float]:
    replies = [remark for remark in later if remark.role == "reporter"]
    if not replies:
        return {"no reply": 1}
    return {
        **{f"reply says {cue.name}": 1 for cue in replies[0].cues},
        "reply length": _length(replies[0]),
        "replies": math.log1p(len(replies)),
        "then failed": any(reply.outcome == Cue.FAILED for reply in replies),
        "then solved": any(reply.outcome == Cue.SOLVED for reply in replies),
    }


def _surroundings(
    remark: Remark, earlier: Sequence[Remark], later: Sequence[Remark], offers: Container[int]
) -> dict[str, float]:
    replies = [other for other in earlier if other.role == "reporter"]
    return {
        "offers": remark.index in offers,
        "offers before": math.log1p(sum(other.index in offers for other in earlier)),
        "offers after": math.log1p(sum(other.index in offers for other in later)),
        "comments before": math.log1p(len(earlier)),
        "own comments before": math.log1p(sum(other.author == remark.author for other in earlier)),
        "asked before": any(reply.says(Cue.ASKS) for reply in replies),
        "solved before": any(reply.outcome == Cue.SOLVED for reply in replies),
        "then stale": any(other.says(Cue.STALE) for other in later),
        "then a retest": any(other.says(Cue.RETEST) for other in later),
        "then shipped": any(other.says(Cue.SHIPPED) for other in later),
    }


def _length(remark: Remark) -> float:
    return math.log1p(min(remark.substance, _FULL_WORDS)) / 2


def _standing(issue: Issue, candidate: Candidate) -> float:
    """Log-odds set by judgement: the labelled threads are all closed, and lack reactions and changes."""
    comment = candidate.remark.comment
    votes = max(-4, min(1, 0.5 * (comment.upvotes - 2 * comment.downvotes)))
    if _names_closer(issue, comment.body):
        return votes + 2
    if candidate.ground in CONFIRMED:
        return votes
    # Where a change closed the issue, advice that nobody confirmed was not what solved it.
    is_superseded = issue.closed_by is not None and kind_of(candidate.remark) != "change"
    return votes - 2 * (is_superseded or (issue.state == "open" and not candidate.helped))


def _names_closer(issue: Issue, body: str) -> bool:
    change = issue.closed_by
    if change is None:
        return False
    number = change.pull_request and re.search(rf"(?:#|/pull/){change.pull_request}\b", body)
    return bool(number or (change.commit and change.commit[:7] in body))
