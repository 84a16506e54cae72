"""Which entries match a report, and the advice of each in the words and for the facts of that report."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Literal

from classifier.facts import Failure, Language, Report
from knowledge.catalogue.compatibility import derive
from knowledge.catalogue.conditions import Evidence, Texts, first_that_holds
from knowledge.catalogue.entry import Advice, Entry, Question, question_for
from knowledge.catalogue.loading import CatalogueSettings
from knowledge.catalogue.sightings import Sighting, find_sightings

MAX_VALUE_CHARACTERS = 80
_PLACEHOLDER = re.compile(r"\{\{([\w.-]+)\}\}")
_NOT_IN_A_NAME = re.compile(r"[^\w .,:+/()=-]")


@dataclass(frozen=True, slots=True)
class KnownFix:
    """An entry whose wording stands in a report."""

    entry: Entry
    advice: Advice  # the branch that applies, or the entry itself
    built_in: bool
    failure: Failure | None  # None for a telltale line, a title or a match on the environment
    line: str | None  # the reporter's text; None for a match on the environment alone
    text: str = ""  # Markdown that is safe to post; empty where no advice applies
    facts: tuple[tuple[str, str], ...] = ()  # those that decided, as the report gave them
    question: Question | None = None  # its answer would make the advice more exact
    cause: Literal["shown", "not shown", "contradicted"] = "shown"

    @property
    def subject(self) -> str:
        return self.entry.subject_of(self.advice)

    def is_rejected_by(self, subject: str) -> bool:
        """Only a branch that is known to be another is spared: the one that was rejected may have changed."""
        others = set(map(self.entry.subject_of, (*self.entry.branches, self.entry))) - {self.subject}
        return subject.partition("/")[0] == self.entry.id and subject not in others


def find_known_fixes(report: Report, settings: CatalogueSettings) -> Iterator[KnownFix]:
    """The entries for the error, up to the first whose cause is shown; then those for the set-up alone."""
    texts = Texts(report)
    for sighting in find_sightings(report, texts, settings):
        yield (known := _apply(sighting, report, texts))
        if known.cause == "shown":
            break
    for entry in settings.entries:
        if not entry.match and (known := _apply(Sighting(entry, False), report, texts)).cause == "shown":
            yield known


def placeholders(text: str) -> list[str]:
    return _PLACEHOLDER.findall(text)


def _apply(sighting: Sighting, report: Report, texts: Texts) -> KnownFix:
    entry = sighting.entry
    known = KnownFix(entry, entry, sighting.built_in, sighting.failure, sighting.line)
    given = {name: fact.value for name, fact in report.environment.items()} | dict(sighting.captured or {})
    frames = sighting.failure.frames if sighting.failure else ()
    place = {"last_file": frames[-1].file} if frames else {}
    evidence = Evidence(derive(given) | place, sighting.error, texts)
    if first_that_holds(entry.unless, evidence):
        return replace(known, cause="contradicted")
    advice, text = _choose(entry, evidence, report.language)
    is_open = advice is entry and _hangs_on_a_question(entry, evidence)
    question = question_for(entry.ask, report.language) if entry.ask and is_open else None
    if not (text or question):
        return replace(known, cause="not shown")
    facts = tuple((name, given[name]) for name in _facts_used(entry, advice, evidence) if name in given)
    return replace(known, advice=advice, text=text, facts=facts, question=question)


def _choose(entry: Entry, evidence: Evidence, language: Language) -> tuple[Advice, str]:
    if not entry.when or first_that_holds(entry.when, evidence):
        for advice in (*entry.branches, entry):
            applies = advice is entry or first_that_holds(advice.when, evidence)
            if applies and (text := _render(advice, evidence.facts, language)):
                return advice, text
    return entry, ""


def _hangs_on_a_question(entry: Entry, evidence: Evidence) -> bool:
    if entry.ask is None or entry.ask in evidence.facts:
        return False
    return not entry.when or any(condition.holds(evidence) is not False for condition in entry.when)


def _facts_used(entry: Entry, advice: Advice, evidence: Evidence) -> list[str]:
    held = [first_that_holds(part.when, evidence) for part in (entry, advice)]
    tested = [name for condition in held if condition for name, _ in condition.facts]
    return list(dict.fromkeys([*tested, *placeholders(advice.cause or "")]))


def _render(advice: Advice, facts: Mapping[str, str], language: Language) -> str | None:
    """A step that names an unknown fact is left out; a cause that does gives no advice."""
    cause, steps = advice.wording(language)
    filled_cause = _fill(cause, facts)
    filled_steps = [filled for step in steps if (filled := _fill(step, facts))]
    if not filled_cause or not filled_steps:
        return None
    return filled_cause + "\n\n" + "\n".join("- " + step.replace("\n", "\n  ") for step in filled_steps)


def _fill(text: str, facts: Mapping[str, str]) -> str | None:
    if any(name not in facts for name in placeholders(text)):
        return None

    def as_code(found: re.Match[str]) -> str:
        # The value is the reporter's text: inside a code span it can neither ping nor link.
        value = _NOT_IN_A_NAME.sub("", facts[found[1]])[:MAX_VALUE_CHARACTERS].strip() or "?"
        is_inside_code = text.count("`", 0, found.start()) % 2
        return value if is_inside_code else f"`{value}`"

    return _PLACEHOLDER.sub(as_code, text)
