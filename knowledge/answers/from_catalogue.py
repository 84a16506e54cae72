"""The catalogue's findings."""

from classifier.facts import Report
from knowledge.answers.findings import Findings
from knowledge.catalogue.matching import consult
from knowledge.catalogue.overrides import CatalogueSettings
from knowledge.decision import Fix, Missing, question_id


def from_catalogue(report: Report, settings: CatalogueSettings, rejected: frozenset[str]) -> Findings:
    consultation = consult(report, settings)
    found = Findings(reasons=[f"Known fix {w.id} was withheld: {w.reason}." for w in consultation.withheld])
    for known in consultation.fixes:
        # Only a branch that is known to be another is spared: the one that was rejected may have changed.
        if any(subject.partition("/")[0] == known.id for subject in rejected - known.other_subjects):
            found.reasons.append(f"Known fix {known.id} was withheld: a maintainer marked it wrong.")
            continue
        fix = Fix(
            known.id,
            known.advice,
            known.source,
            matched=known.matched_line,
            facts=known.deciding_facts,
            subject=known.subject,
        )
        (found.fixes if known.built_in else found.endorsed).append(fix)
        found.reasons.append(f"Known fix {known.id} matches.")
    found.missing = [
        Missing(fact.name, fact.question, fact.command)
        for fact in consultation.missing
        if question_id(fact.name) not in rejected
    ]
    return found
