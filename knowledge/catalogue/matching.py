"""What the catalogue has to say about one report."""

from dataclasses import dataclass

from classifier.facts import Report
from knowledge.catalogue.advice import placeholders, render
from knowledge.catalogue.compatibility import derive
from knowledge.catalogue.conditions import Evidence, Texts, first_that_holds
from knowledge.catalogue.entry import Advice, Entry
from knowledge.catalogue.overrides import CatalogueSettings
from knowledge.catalogue.questions import MissingFact, question_for
from knowledge.catalogue.sightings import Sighting, find_sightings
from knowledge.catalogue.silence import reason_for_silence


@dataclass(frozen=True, slots=True)
class KnownFix:
    id: str
    advice: str  # Markdown, safe to post
    source: str | None  # every built-in entry has one
    matched_line: str | None  # the reporter's text; None for a match on the environment alone
    deciding_facts: tuple[tuple[str, str], ...]  # name and value, as the report gave them
    built_in: bool
    subject: str  # the id, with the branch if the entry has any
    other_subjects: frozenset[str]  # of the entry's other advice
    question: MissingFact | None = None  # its answer would make the advice more exact


@dataclass(frozen=True, slots=True)
class Withheld:
    id: str
    reason: str


@dataclass(frozen=True, slots=True)
class Consultation:
    fixes: tuple[KnownFix, ...] = ()
    missing: tuple[MissingFact, ...] = ()
    withheld: tuple[Withheld, ...] = ()


@dataclass(frozen=True, slots=True)
class _RuledOut(Withheld):
    """The cause is another one, which a later entry may know."""


def consult(report: Report, settings: CatalogueSettings) -> Consultation:
    """At most one answer to the error, then the entries that match on the environment alone."""
    texts = Texts(report)
    verdicts: list[KnownFix | MissingFact | Withheld | None] = []
    for sighting in find_sightings(report, texts, settings):
        verdicts.append(verdict := _judge(sighting, report, texts))
        if verdict is not None and not isinstance(verdict, _RuledOut):
            break
    verdicts += [
        _judge(Sighting(entry, False), report, texts) for entry in settings.entries if not entry.match
    ]
    asked = [verdict.question if isinstance(verdict, KnownFix) else verdict for verdict in verdicts]
    return Consultation(
        tuple(verdict for verdict in verdicts if isinstance(verdict, KnownFix)),
        tuple(dict.fromkeys(question for question in asked if isinstance(question, MissingFact))),
        tuple(Withheld(v.id, v.reason) for v in verdicts if isinstance(v, Withheld)),
    )


def _judge(sighting: Sighting, report: Report, texts: Texts) -> KnownFix | MissingFact | Withheld | None:
    entry = sighting.entry
    given = {name: fact.value for name, fact in report.environment.items()} | dict(sighting.captured or {})
    frames = sighting.failure.frames if sighting.failure else ()
    place = {"last_file": frames[-1].file} if frames else {}
    evidence = Evidence(derive(given) | place, sighting.error, texts)
    if first_that_holds(entry.unless, evidence):
        return _RuledOut(entry.id, "the report contradicts this cause") if entry.match else None
    advice, text = _choose(entry, evidence, report)
    is_open = advice is entry and _hangs_on_a_question(entry, evidence)
    question = question_for(entry.ask, report.language) if entry.ask and is_open else None
    if text is None and question is None:
        return _RuledOut(entry.id, "the report does not show this cause") if entry.match else None
    if reason := reason_for_silence(report, texts, entry, advice, sighting.failure):
        return Withheld(entry.id, reason)
    if text is None:
        return question
    deciding = tuple((name, given[name]) for name in _facts_used(entry, advice, evidence) if name in given)
    source = advice.source or entry.source
    subject = entry.subject_of(advice)
    others = frozenset(map(entry.subject_of, (*entry.branches, entry))) - {subject}
    return KnownFix(
        entry.id, text, source, sighting.line, deciding, sighting.built_in, subject, others, question
    )


def _choose(entry: Entry, evidence: Evidence, report: Report) -> tuple[Advice, str | None]:
    if not entry.when or first_that_holds(entry.when, evidence):
        for advice in (*entry.branches, entry):
            applies = advice is entry or first_that_holds(advice.when, evidence)
            if applies and (text := render(advice, evidence.facts, report.language)):
                return advice, text
    return entry, None


def _hangs_on_a_question(entry: Entry, evidence: Evidence) -> bool:
    if entry.ask is None or entry.ask in evidence.facts:
        return False
    return not entry.when or any(condition.holds(evidence) is not False for condition in entry.when)


def _facts_used(entry: Entry, advice: Advice, evidence: Evidence) -> list[str]:
    held = [first_that_holds(part.when, evidence) for part in (entry, advice)]
    tested = [name for condition in held if condition for name, _ in condition.facts]
    return list(dict.fromkeys([*tested, *placeholders(advice.cause or "")]))
