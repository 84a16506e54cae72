"""What one sentence of a thread does, judged by its wording, in English and Chinese."""

import re
from enum import Flag, auto

from knowledge.threads import phrases


class Cue(Flag):
    NONE = 0
    SOLVED = auto()  # "it works now"
    WORKS = auto()  # "X works": a success, or just a detail of the report
    FAILED = auto()  # "still the same error"
    METHOD = auto()  # "I had to remove X"
    SHIPPED = auto()  # "fixed in 2.4"
    VERDICT = auto()  # "that card is not supported"
    ADVICE = auto()  # "set X"
    CAUSE = auto()  # "this is because"
    OWNS_UP = auto()  # "my mistake"
    ACCEPTS = auto()  # "that explains it"
    THANKS = auto()
    ENDORSES = auto()  # "as X suggested"
    ASKS = auto()
    REQUESTS = auto()  # "please share the log"
    TROUBLE = auto()  # "I get this error"
    ME_TOO = auto()
    STALE = auto()  # "closing, as there was no response"
    RETEST = auto()  # "please try the latest release"
    PENDING = auto()  # "we are looking into it"
    COURTESY = auto()  # greetings, "hope this helps", "closing this"
    CLOSES = auto()
    STATES = auto()  # says something, rather than asking or managing the thread


_UNCONDITIONAL = (
    (Cue.THANKS, phrases.THANKS),
    (Cue.ME_TOO, phrases.ME_TOO),
    (Cue.STALE, phrases.STALE),
    (Cue.RETEST, phrases.RETEST),
    (Cue.PENDING, phrases.PENDING),
    (Cue.COURTESY, phrases.COURTESY),
    (Cue.CLOSES, phrases.CLOSES),
    (Cue.TROUBLE, phrases.REPORTS),
)
_WHEN_STATED = (
    (Cue.METHOD, phrases.METHOD),
    (Cue.VERDICT, phrases.VERDICT),
    (Cue.CAUSE, phrases.CAUSE),
    (Cue.ACCEPTS, phrases.ACCEPTS),
    (Cue.OWNS_UP, phrases.OWNS_UP),
    (Cue.ENDORSES, phrases.ENDORSES),
    (Cue.ENDORSES, phrases.VOUCHES),
)
MANAGES = Cue.STALE | Cue.RETEST | Cue.PENDING | Cue.COURTESY | Cue.THANKS | Cue.ME_TOO
# Longer sentences that thank or close go on to say something.
COURTESY_CHARACTERS = 90


def read_sentence(sentence: str) -> Cue:
    """`sentence` is in lower case, with `_ref_` for a reference to an issue, pull request or commit."""
    cues = _matching(_UNCONDITIONAL, sentence)
    is_request = bool(phrases.REQUEST.search(sentence))
    if is_request or phrases.QUESTION.search(sentence):
        cues |= Cue.ASKS | Cue.REQUESTS if is_request else Cue.ASKS
    else:
        cues |= _matching(_WHEN_STATED, sentence) | _outcome(sentence)
    if Cue.VERDICT in cues and re.search(
        r"\b(?:confirm|check|see|sure|know) (?:if|whether)\b|^while\b", sentence
    ):
        cues &= ~Cue.VERDICT
    managing = cues & MANAGES
    if len(sentence) > COURTESY_CHARACTERS:
        managing &= ~(Cue.COURTESY | Cue.THANKS)
    is_own_question = Cue.ASKS in cues and not phrases.SUGGESTS.search(sentence)
    if not (managing or is_request or is_own_question) and (
        phrases.ADVICE.search(sentence) or phrases.COMMAND.match(sentence)
    ):
        cues |= Cue.ADVICE
    return cues if managing or Cue.ASKS in cues else cues | Cue.STATES


def _matching(patterns: tuple[tuple[Cue, re.Pattern[str]], ...], sentence: str) -> Cue:
    cues = Cue.NONE
    for cue, pattern in patterns:
        if pattern.search(sentence):
            cues |= cue
    return cues


def _outcome(sentence: str) -> Cue:
    """What follows a "but" has the last word, unless it is about another problem."""
    first, *rest = phrases.EXCEPT.split(sentence)
    last = rest[-1] if rest and not phrases.ANOTHER.search(rest[-1]) else ""
    cues = _clause_outcome(last) or _clause_outcome(first)
    if phrases.TROUBLE.search(last) and not phrases.SOLVED.search(last):
        return cues & ~(Cue.SOLVED | Cue.WORKS)
    return cues


def _clause_outcome(clause: str) -> Cue:
    if not clause or phrases.DOUBTED.search(clause):
        return Cue.NONE
    if phrases.OVER.search(clause):
        return Cue.SOLVED
    if phrases.FAILED.search(clause):
        return Cue.FAILED
    cues = _matching(((Cue.SOLVED, phrases.SOLVED), (Cue.WORKS, phrases.WORKS)), clause)
    if cues and phrases.SUPPOSED.search(clause):
        cues = Cue.NONE
    return (
        cues | Cue.SHIPPED
        if phrases.SHIPPED.search(clause) and not phrases.UNSHIPPED.search(clause)
        else cues
    )
