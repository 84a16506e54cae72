"""Whether a passage answers a question, or is merely on its topic, as the nearest passage mostly is.

Embeddings barely tell apart two questions that differ in one word, so the words are compared too.
"""

import math
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from classifier.facts import Failure
from classifier.stance import asks_a_question
from knowledge.docs.table import Section
from knowledge.docs.vocabulary import Subject, subjects, unnamed
from knowledge.fitted import load_weights

# The closeness of each text to the passage.
Measure = Callable[[Sequence[str]], Sequence[float]]

# The names of the signals, whose weights are log odds.
FEATURES = (
    "constant",
    "by passage",
    "by heading",
    "has every word",
    "swaps a word",
    "share of heading unasked",
    "text has more of it",
    "closer without a word",
)
WEIGHTS_FILE = Path(__file__).with_name("weights.json")
_LEAST_ERROR_SUBJECTS = 3
_MOST_OTHER_WORDS = 3
_SYNONYM_GAIN = -0.05
_BRIEF_CHARACTERS = 250
# A longer report is about more than its title says.
_SHORT_CHARACTERS = 400
# Whoever already passes the flag or sets the variable needs something else.
_REMEDY = re.compile(r"(?<![\w-])--[a-z][\w-]{2,}|\b[A-Z]{2,}_[A-Z_]{2,}\b")
_WANTS = re.compile(r"\b(?:would like|want to|need to)\b|想", re.IGNORECASE)
_SYMPTOM = re.compile(r"\bwhy\b|为什么|为何|怎么办", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Asking:
    title: str
    prose: str
    body: str
    project: str  # its name, which changes no question

    @property
    def opening(self) -> str:
        return f"{self.title}\n{self.prose[:_SHORT_CHARACTERS]}"

    @property
    def is_short(self) -> bool:
        return len(self.prose) <= _SHORT_CHARACTERS

    @property
    def asks(self) -> bool:
        return asks_a_question(self.opening) or bool(_WANTS.search(self.opening))


@dataclass(frozen=True, slots=True)
class Nearby:
    section: Section
    is_faq_entry: bool
    by_heading: float  # the closeness of the title to the heading
    by_passage: float  # and of the whole question to the whole passage
    measure: Measure


def likelihood(asking: Asking, nearby: Nearby) -> float:
    """The chance that the passage answers the question."""
    found = signals(asking, nearby)
    return 1 / (1 + math.exp(-sum(weights()[name] * value for name, value in found.items()))) if found else 0


@cache
def weights() -> dict[str, float]:
    return load_weights(WEIGHTS_FILE, FEATURES)


def signals(asking: Asking, nearby: Nearby) -> dict[str, float]:
    """Empty where the passage is out of the question."""
    section = nearby.section
    asked, heading, said = (
        unnamed(subjects(text), asking.project) for text in (asking.title, section.title, asking.opening)
    )
    other, unasked = unnamed(asked, _whole(section)), unnamed(heading, asking.opening)
    is_tried = any(remedy in asking.body for remedy in _REMEDY.findall(section.text))
    is_special_case = len(unasked) > 1 and not unnamed(asked, section.title)
    if is_tried or is_special_case or not (asked and heading):
        return {}
    if nearby.is_faq_entry:
        # A complaint that adds something to a how-to is about that addition.
        may_differ = asking.is_short and (asking.asks or bool(_SYMPTOM.search(section.title)))
    elif (
        asking.is_short and asking.asks and 2 * len(unasked) < len(heading) and _covers(section, asked, said)
    ):
        may_differ = section.path.lower().startswith("readme") and len(section.text) <= _BRIEF_CHARACTERS
    else:
        return {}
    words = _patterns(other)
    if len(words) > (_MOST_OTHER_WORDS if may_differ and len(heading) > 1 else 0):
        return {}
    beyond_heading = unnamed(said, section.title)
    has_more = len(unnamed(beyond_heading, section.text)) < len(beyond_heading)
    gain = _gain(words, asking.title, nearby.measure)
    # One word in place of another is another question, unless something shows that they mean the same.
    if other and unasked and not has_more and gain > _SYNONYM_GAIN:
        return {}
    return {
        "constant": 1,
        "by passage": nearby.by_passage,
        "by heading": nearby.by_heading,
        "has every word": not other,
        "swaps a word": bool(other and unasked),
        "share of heading unasked": len(unasked) / len(heading),
        "text has more of it": has_more,
        "closer without a word": gain,
    }


def names_error(section: Section, error: Failure) -> bool:
    """Only a heading counts: the text of a page shows many errors that it does not cure."""
    message = error.message.partition("\n")[0]
    return message[:20].lower() in section.title.lower() and (
        len(said := subjects(message)) >= _LEAST_ERROR_SUBJECTS and not unnamed(said, section.title)
    )


def _covers(section: Section, asked: list[Subject], said: list[Subject]) -> bool:
    """A manual has a section on the topic of every issue, and a long one holds many words by chance."""
    beyond_topic = unnamed(asked, f"{section.trail} {section.title}")
    is_its_topic = len(section.text) <= _BRIEF_CHARACTERS or len(beyond_topic) <= 1
    return is_its_topic and len(unnamed(said, _whole(section))) <= _MOST_OTHER_WORDS + 1


def _whole(section: Section) -> str:
    return f"{section.trail} {section.title} {section.text}"


def _patterns(other: Sequence[Subject]) -> list[str]:
    """Chinese has no spaces to tell its words by, so its characters go together."""
    words = [rf"\b{re.escape(subject.written)}" for subject in other if subject.written.isascii()]
    characters = "|".join(re.escape(subject.written) for subject in other if not subject.written.isascii())
    return [*words, characters] if characters else words


def _gain(words: Sequence[str], title: str, measure: Measure) -> float:
    """A title comes closer to the passage without another subject, and moves away without a synonym."""
    if not words:
        return -0.1
    whole, *without = measure(
        [title, *(" ".join(re.sub(w, "", title, flags=re.ASCII).split()) for w in words)]
    )
    return max(-0.1, max(without) - whole)
