"""What a history says about labels: only what people did counts."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace

from sqlalchemy import Connection

from classifier.issue import TEAM_ROLES, Issue
from classifier.labels.examples import Example
from classifier.labels.names import Role, is_unattended, role_of
from knowledge.labels.labelled_issues import newest_labelled
from knowledge.labels.marks import Mark
from knowledge.storage.issues import load_issues

MAX_EXAMPLES = 8000


def load_examples(
    connection: Connection, repository_id: int, marks: Mapping[int, Mapping[str, Mark]]
) -> list[Example]:
    """The newest issues on whose labels a person has had a say, oldest first."""
    examples: dict[int, Example] = {}
    for issue in newest_labelled(connection, repository_id):
        number = issue.number or 0
        example = example_of(issue, marks.get(number, {}))
        if example.triaged or example.removed:
            examples[number] = example
        if len(examples) == MAX_EXAMPLES:
            break
    # A removal may have left an issue with no label at all.
    corrected = [n for n, marked in marks.items() if "removed" in marked.values() and n not in examples]
    for number, issue in load_issues(connection, repository_id, sorted(corrected)[-MAX_EXAMPLES:]).items():
        examples[number] = example_of(issue, marks[number])
    return [examples[number] for number in sorted(examples)[-MAX_EXAMPLES:]]


def example_of(issue: Issue, marks: Mapping[str, Mark]) -> Example:
    unconfirmed = frozenset(label for label, mark in marks.items() if mark == "applied")
    removed = frozenset(label for label, mark in marks.items() if mark == "removed")
    given = frozenset(issue.labels) - unconfirmed - removed
    return Example(replace(issue, comments=()), given, removed, unconfirmed, _triaged_roles(issue, given))


def labels_in_use(examples: list[Example]) -> list[str]:
    """The most used first."""
    uses = Counter(label for example in examples for label in sorted(example.given))
    return [label for label, _ in uses.most_common()]


def _triaged_roles(issue: Issue, given: frozenset[str]) -> frozenset[Role]:
    """A template gives the kind by itself, so a kind alone says nothing about the other labels."""
    roles = {role_of(label) for label in given if not is_unattended(label)}
    if not roles:
        return frozenset()
    left_to_robots = any(map(is_unattended, given))
    handled = (
        bool(issue.assignees)
        or any(comment.association in TEAM_ROLES and not comment.is_bot for comment in issue.comments)
        or (issue.state == "closed" and not left_to_robots)
    )
    return frozenset({"kind", "area", "workflow"} if handled or roles != {"kind"} else {"kind"})
