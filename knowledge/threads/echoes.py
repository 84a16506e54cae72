"""How a thread responded to each comment that offered something."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field

from knowledge.threads.remarks import Remark
from knowledge.threads.trust import approves, is_edited_since
from knowledge.threads.wording import Cue

OFFERS = Cue.ADVICE | Cue.SHIPPED | Cue.VERDICT | Cue.CAUSE
# How many comments back a reply can be about, if it names somebody and if it does not.
_NAMED_REACH = 50
_REACH = 8
_NEXT = 2
_BRIEF_WORDS = 25
_ALIKE = 0.15
_TERM = re.compile(
    r"(?<![@\w])[a-z][a-z0-9]{3,}|(?<=_)[a-z]{3,}|\d+\.\d+|\d{3,}|[\u4e00-\u9fff]{2}", re.ASCII
)
_COMMON_STEMS = frozenset(
    {"this", "that", "with", "have", "thank", "work", "works", "worke", "worki", "issue", "probl", "error"}
    | {"your", "from", "when", "then", "will", "after", "using", "fixed", "solve", "resol", "https", "there"}
)


@dataclass(slots=True)
class Echo:
    follows_up: bool  # it answers a further question of the reporter's, not the issue
    answered: bool = False  # by the reporter, as are the next five
    worked: bool = False
    failed: bool = False
    accepted: bool = False
    thanked: bool = False
    pressed_on: bool = False
    endorsed: bool = False  # by the team
    helped: set[str] = field(default_factory=set)  # other users
    confirmations: list[Remark] = field(default_factory=list)  # by the reporter and the team


def find_echoes(remarks: Sequence[Remark], reporter: str) -> dict[int, Echo]:
    """An entry for each comment that offers the reporter something."""
    echoes: dict[int, Echo] = {}
    for position, remark in enumerate(remarks):
        earlier = remarks[max(0, position - _NAMED_REACH) : position]
        offers = [other for other in earlier if other.index in echoes and other.author != remark.author]
        if not _repeats_success(remark, earlier) and (subject := _subject(remark, offers, earlier)):
            _record(echoes[subject.index], subject, remark)
        if _offers(remark) and not _is_aside(remark, earlier, reporter):
            echoes[remark.index] = Echo(follows_up=bool(echoes) and _has_just_asked(earlier))
    return echoes


def tells_solution(remark: Remark) -> bool:
    shows_how = remark.has_code and remark.role != "team" and not remark.says(Cue.ASKS)
    says_how = remark.says(Cue.METHOD) or shows_how
    return remark.outcome == Cue.SOLVED and says_how


def _offers(remark: Remark) -> bool:
    if remark.role == "reporter" or _only_approves(remark):
        return False
    if tells_solution(remark) or remark.says(Cue.SHIPPED | Cue.VERDICT):
        return True
    complains = remark.role == "stranger" and remark.says(Cue.ME_TOO | Cue.FAILED | Cue.TROUBLE)
    if remark.says(Cue.REQUESTS) and not remark.says(Cue.ADVICE):
        return False
    if remark.says(Cue.STALE) or (complains and not remark.says(Cue.ADVICE | Cue.CAUSE)):
        return False
    states = remark.substance > 0 or remark.has_code
    return remark.says(OFFERS) or (states and not remark.says(Cue.ASKS | Cue.PENDING | Cue.RETEST))


def _only_approves(remark: Remark) -> bool:
    """Saying that somebody else's fix is right, and should be used, offers nothing new."""
    return approves(remark) and not remark.has_code


def _repeats_success(remark: Remark, earlier: Sequence[Remark]) -> bool:
    """What was said after the problem was solved did not solve it."""
    own = [other for other in earlier if other.author == remark.author]
    is_done = bool(own) and own[-1].outcome == Cue.SOLVED and not own[-1].says(Cue.TROUBLE | Cue.FAILED)
    return is_done and remark.outcome == Cue.SOLVED


def _has_just_asked(earlier: Sequence[Remark]) -> bool:
    last = earlier[-1]
    return last.role == "reporter" and last.says(Cue.ASKS) and not last.says(Cue.FAILED | Cue.TROUBLE)


def _is_aside(remark: Remark, earlier: Sequence[Remark], reporter: str) -> bool:
    """An answer to a passer-by's own question."""
    addressed = [
        other for other in earlier if other.index == remark.replies_to or other.author in remark.mentions
    ]
    return reporter not in remark.mentions and any(
        other.role == "stranger" and other.author != remark.author and not other.says(Cue.ME_TOO | OFFERS)
        for other in addressed[-1:]
    )


def _subject(reply: Remark, offers: Sequence[Remark], earlier: Sequence[Remark]) -> Remark | None:
    """The offer that a reply quotes, else the last by whom it names, else the last."""
    if reply.replies_to is not None:
        return next((offer for offer in offers if offer.index == reply.replies_to), None)
    named = [offer for offer in offers if offer.author in reply.mentions]
    if not named and reply.mentions & {remark.author for remark in earlier}:
        return None
    near = named or [offer for offer in offers if reply.index - offer.index <= _REACH]
    own_last = max((remark.index for remark in earlier if remark.author == reply.author), default=-1)
    fresh = [offer for offer in near if offer.index > own_last]
    pool = (
        [offer for offer in fresh if offer.says(OFFERS)]
        or [offer for offer in fresh if offer.has_code]
        or fresh
    )
    if reply.outcome == Cue.SOLVED and (tells_solution(reply) or reply.substance > _BRIEF_WORDS):
        # Whoever says what they did has confirmed only advice that said the same.
        advice = [offer for offer in pool or near if offer.says(OFFERS) or offer.has_code]
        alike = max(reversed(advice), key=lambda offer: _overlap(offer, reply), default=None)
        return alike if alike and _credits(reply, alike) else None
    if pool or named:
        return (pool or named)[-1]
    # Thanks long after may be for anything; a late "it works" or "it does not" is about the last advice.
    is_next = (
        bool(near)
        and reply.outcome
        and all(r.author == reply.author for r in earlier if r.index > near[-1].index)
    )
    return near[-1] if is_next else None


def _credits(reply: Remark, offer: Remark) -> bool:
    if reply.says(Cue.FAILED):
        return False
    is_addressed = offer.author in reply.mentions or offer.index == reply.replies_to
    if is_addressed and reply.says(Cue.THANKS) and offer.says(Cue.SHIPPED):
        return True
    return _overlap(offer, reply) >= (_ALIKE if is_addressed or reply.says(Cue.THANKS) else 2 * _ALIKE)


def _record(echo: Echo, subject: Remark, reply: Remark) -> None:
    approval = Cue.ENDORSES if reply.role == "team" else Cue.SOLVED | Cue.ACCEPTS
    if reply.role != "stranger" and (reply.says(approval) or reply.outcome & approval):
        echo.confirmations.append(reply)
    if reply.role == "reporter":
        echo.answered = True
        if reply.outcome:
            echo.worked, echo.failed = reply.outcome == Cue.SOLVED, reply.outcome == Cue.FAILED
        is_content = not reply.says(Cue.FAILED | Cue.TROUBLE)
        is_brief = reply.substance < _BRIEF_WORDS and not _attaches(reply)
        echo.accepted |= reply.says(Cue.ACCEPTS) and is_content and not reply.says(Cue.ASKS)
        echo.thanked |= reply.says(Cue.THANKS | Cue.ACCEPTS) and is_content and is_brief
        echo.pressed_on = reply.says(Cue.ASKS | Cue.TROUBLE | Cue.PENDING) or not (
            echo.thanked or echo.accepted or is_brief
        )
    elif reply.role == "team":
        echo.endorsed |= reply.says(Cue.ENDORSES) and not reply.says(Cue.FAILED | Cue.REQUESTS)
    elif reply.outcome == Cue.SOLVED and _vouches(reply, subject):
        echo.helped.add(reply.author)


def _vouches(reply: Remark, offer: Remark) -> bool:
    """In a long thread many tell of their own success; it counts only if they credit a remedy for it."""
    is_remedy = offer.says(Cue.ADVICE) or tells_solution(offer) or offer.has_code
    is_addressed = reply.replies_to is not None or offer.author in reply.mentions
    is_brief = reply.substance <= _BRIEF_WORDS and not reply.says(Cue.ASKS | Cue.TROUBLE | Cue.FAILED)
    is_next = reply.index - offer.index <= _NEXT and (reply.says(Cue.THANKS) or not tells_solution(reply))
    if not offer.is_vouched_for and is_edited_since(offer.comment, reply.comment):
        return False
    return is_remedy and is_brief and (is_addressed or (is_next and not offer.says(Cue.ASKS)))


def _attaches(reply: Remark) -> bool:
    """Thanks under a log or a screenshot is only politeness."""
    return "](" in reply.comment.body or any(paragraph.kind == "code" for paragraph in reply.paragraphs)


def _overlap(offer: Remark, reply: Remark) -> float:
    """The share of the reply's terms that the offer has too; a long offer shares some by chance."""
    offered, replied = stems(offer.own_text), stems(reply.own_text)
    return len(offered & replied) / max(len(replied), len(offered) / 4, 1)


def stems(text: str) -> set[str]:
    return {term[:5] for term in _TERM.findall(text.lower())} - _COMMON_STEMS
