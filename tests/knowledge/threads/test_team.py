from dataclasses import replace
from datetime import UTC, datetime

import pytest

from knowledge.threads.team import Team, infer_team
from tests.knowledge.threads.building import comment, thread

NOON = datetime(2026, 3, 2, 12, tzinfo=UTC)


def roleless(line, **fields):
    return comment(line, association=None, **fields)


def closings(reporters, association="NONE"):
    done = comment("kim: Done.", association=association, created_at=NOON)
    return [thread(done, closed_at=NOON, author=reporter) for reporter in reporters]


def test_roles_name_the_team():
    assert infer_team([thread("max: Hello", "sam: Hello")]) == Team(frozenset({"max"}))


def test_whoever_closed_somebody_elses_issue_is_vouched_for():
    assert infer_team([thread(closer="kim"), thread(closer="ann"), thread(closer="ghost")]).vouched == {"kim"}


@pytest.mark.parametrize("association", ["NONE", "CONTRIBUTOR", None])
def test_so_is_whoever_closes_many_peoples_issues_with_a_comment(association):
    assert infer_team(closings("abcde", association)).vouched == {"kim"}


def test_a_few_accounts_cannot_stage_that():
    assert not infer_team(closings("ab" * 20)).vouched
    closed_by_their_reporters = [replace(issue, closer=issue.author) for issue in closings("abcde")]
    assert not infer_team(closed_by_their_reporters).vouched


@pytest.mark.parametrize("association", ["NONE", "CONTRIBUTOR"])
def test_assignments_make_nobody_with_a_role_the_team(association):
    reply = comment("sam: Hello", association=association)
    issue = thread(reply, assignees=("sam",))
    assert not infer_team([issue] * 5).includes(reply, issue)


def test_without_roles_assignees_and_closers_are_only_presumed():
    team = infer_team([*closings("aa", None), *[thread(assignees=("lee", "ann"))] * 2])
    assert team == Team(presumed=frozenset({"kim", "lee"}))


def test_without_roles_whoever_does_most_of_the_answering_is_only_presumed():
    history = [thread(roleless("kim: Try 2.4."))] * 6 + [thread(roleless("sam: Same here."))] * 2
    assert infer_team(history) == Team(presumed=frozenset({"kim"}))


def test_where_there_are_roles_a_stranger_cannot_talk_their_way_in():
    assert infer_team([thread("sam: Thanks for reporting, closing.")] * 20) == Team()
