"""An imported history meets GitHub."""

import math
from dataclasses import replace
from datetime import timedelta

import pytest

from classifier.issue import Issue
from knowledge.progress import no_progress
from knowledge.storage.columns import now
from knowledge.storage.issues import count_issues, iter_issues, save_issues
from knowledge.storage.repositories import find_by_name, list_repositories
from tests.worker.sync.test_backfill import add_issues
from worker.github.api import UnavailableError
from worker.queue.kinds import SYNC, TRIAGE
from worker.sync.rounds import sync_by_token


@pytest.fixture
def old(project, last_week):
    project.created_at -= timedelta(days=30)
    with last_week():
        return add_issues(project, 3)


def exported(issue, **changes):
    return replace(
        Issue(issue.title, number=issue.number, url=issue.url, created_at=issue.created_at), **changes
    )


def store(bot, threads):
    with bot.context.engine.begin() as connection:
        save_issues(connection, bot.repository.id, threads)


@pytest.mark.parametrize("changes", [{}, {"id": 7}, {"url": None, "created_at": None}])
def test_what_left_before_the_installation_goes_after_the_backfill(github, bot, old, changes):
    store(bot, [exported(issue, **changes) for issue in old])
    old[0].delete()
    old[1].transfer(github.create_repository("example/other"))
    bot.sync()
    assert list(bot.threads()) == [3]


def test_so_it_does_with_a_token_and_when_nothing_else_was_imported(github, project, bot, old):
    store(bot, [exported(old[0])])
    old[0].delete()
    sync_by_token(bot.context, project.name, github.token, no_progress, pytest.fail)
    assert list(bot.threads()) == [2, 3] and len(bot.read(list_repositories)) == 1


def test_addresses_from_before_a_rename_are_the_repositorys_own(project, bot, old):
    store(bot, [exported(issue) for issue in old])
    project.rename("renamed")
    bot.reconcile()
    old[0].delete()
    bot.sync()
    assert list(bot.threads()) == [2, 3]


def test_so_are_those_from_before_a_move_that_github_does_not_redirect(bot, old):
    store(bot, [exported(i, url=f"https://git.example.org/Old/Home/issues/{i.number}") for i in old])
    old[0].delete()
    bot.sync()
    assert list(bot.threads()) == [2, 3]


def test_pull_requests_and_other_repositories_threads_stay_and_cause_no_more_audits(
    github, project, bot, old
):
    pulls = [project.add_issue("Mend it", pull_request=True) for _ in range(2)]
    foreign = Issue("Upstream's", number=99, url="https://github.com/upstream/project/issues/99")
    store(bot, [exported(old[0]), exported(pulls[0]), exported(pulls[1], url=None), foreign])
    bot.sync()
    github.requests.clear()
    bot.sync()
    assert list(bot.threads()) == [1, 2, 3, 4, 5, 99] and len(github.requests) == 7


def test_nothing_goes_while_issues_are_off_or_github_fails(github, project, bot, old):
    store(bot, [exported(issue, url=None) for issue in old])
    old[0].delete()
    project.has_issues = False
    bot.sync()
    assert list(bot.threads()) == [1, 2, 3]

    project.has_issues = True
    github.faults.fail(500, on="/issues/1$", times=math.inf)
    bot.sync()
    assert list(bot.threads()) == [1, 2, 3]

    github.faults.clear()
    bot.sync()
    assert list(bot.threads()) == [2, 3]


def test_a_number_that_only_an_import_had_can_still_be_given_out(github, project, bot, old):
    store(bot, [exported(old[0]), Issue("Made up", number=4)])
    bot.sync()
    assert 4 not in bot.threads()

    github.advance()
    project.add_issue("The real one")
    bot.sync()
    assert bot.threads()[4].title == "The real one" and bot.queued(TRIAGE)


@pytest.mark.parametrize(
    ("numbers", "home", "age"),
    [
        ([1, 2, 3, 4], "upstream/project", 10),
        ([1, 2, 3, 4], None, 10),
        ([50, 51], "upstream/project", 10),
        ([50, 51], None, 10),
        ([50, 51], "example/project", 400),  # an earlier repository of this name
    ],
)
def test_another_repositorys_history_is_set_aside_whole(project, bot, old, numbers, home, age):
    opened = now().replace(microsecond=0) - timedelta(days=age)
    foreign = [
        Issue("Theirs", number=n, url=home and f"https://github.com/{home}/issues/{n}", created_at=opened)
        for n in numbers
    ]
    store(bot, foreign)
    before = bot.repository

    bot.sync()
    assert f"sync:{bot.repository.id}" in bot.queued(SYNC)
    bot.sync()

    kept = bot.read(find_by_name, f"example/project-imported-{before.id}")
    assert bot.read(lambda connection: list(iter_issues(connection, kept.id))) == foreign
    assert not kept.active and kept.installation_id is None
    assert [thread.title for thread in bot.threads().values()] == [issue.title for issue in old]
    assert (bot.repository.active, bot.repository.added_at) == (True, before.added_at)


def test_an_outage_does_not_make_a_history_foreign(github, project, bot, last_week):
    with last_week():
        issues = add_issues(project, 5)
    store(bot, [exported(issue, url=None) for issue in issues])
    github.faults.break_item(*issues)
    with pytest.raises(UnavailableError):
        bot.sync()
    assert bot.read(count_issues, bot.repository.id) == 5
