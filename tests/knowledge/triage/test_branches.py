"""`wrong` rejects the branch of a catalogue entry that was offered, and no other."""

import pytest

from tests.knowledge.triage.project import ids
from tests.support.reports import SHARDS, traceback

MACOS = "{when: {os: macos}, cause: The disk ignores case., steps: [Rename the shards.]}"
WINDOWS = "{when: {os: windows}, cause: The path is too long., steps: [Move the checkpoint.]}"
SYSTEMS = ("macOS 14", "Windows 11", "Ubuntu 22.04")


def triage(project, system, branches=(MACOS, WINDOWS)):
    settings = f"""
fixes:
  entries:
    - id: shards
      match: shard table of the checkpoint
      cause: The stages have changed.
      steps: [Convert the checkpoint.]
      branches: [{", ".join(branches)}]
"""
    return project.triage("Resuming fails", f"{traceback(SHARDS)}\nOS: {system}", settings=settings)


def reject(project, system, subject=None):
    offered = triage(project, system)
    assert ids(offered) == ["shards"]
    project.teach("wrong", 5, subject or offered.suggestions[0], fingerprint=offered.report.error.fingerprint)


def answered(project, *branches):
    return [system for system in SYSTEMS if triage(project, system, *branches).fixes]


@pytest.mark.parametrize("system", SYSTEMS)
def test_the_other_branches_are_still_offered(project, system):
    reject(project, system)
    assert answered(project) == [other for other in SYSTEMS if other != system]


def test_a_lesson_that_names_no_branch_holds_for_all(project):
    reject(project, "macOS 14", subject="shards")
    assert answered(project) == []


def test_a_lesson_follows_a_branch_that_is_moved_and_reworded(project):
    reject(project, "macOS 14")
    assert answered(project, (WINDOWS, MACOS.replace("Rename", "Relabel"))) == list(SYSTEMS[1:])


def test_a_lesson_is_not_lost_when_the_condition_changes(project):
    reject(project, "macOS 14")
    assert "macOS 14" not in answered(project, (MACOS.replace("macos", "[macos, freebsd]"), WINDOWS))
