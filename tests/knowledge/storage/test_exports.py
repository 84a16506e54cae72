from dataclasses import replace
from datetime import UTC, datetime

import pytest

from classifier.issue import Comment, Issue
from classifier.issue_files import UnreadableInputError
from classifier.issue_json import IssueJson
from knowledge.storage.issues import iter_issues
from knowledge.storage.repositories import get_repository, update_repository
from worker.sync.imports import merge_export
from worker.threads import merge_threads


def day(number):
    return datetime(2026, 3, number, tzinfo=UTC)


def issue(number, said="the password is plumtree", home="example/project", **more):
    comment = Comment(said, "max", id=100 + number, created_at=day(number), **more)
    url = home and f"https://github.com/{home}/issues/{number}"
    return Issue(
        f"Issue {number} of {home}", said, number, url=url, created_at=day(number), comments=(comment,)
    )


def live(number, said, changed):
    return replace(issue(number, said, updated_at=changed), updated_at=changed)


@pytest.fixture
def history(engine, repository):
    class History:
        def merge(self, *export):
            with engine.begin() as connection:
                return merge_export(connection, get_repository(connection, repository.id), export)

        def sync(self, *threads, at):
            with engine.begin() as connection:
                merge_threads(connection, repository.id, threads)
                update_repository(connection, repository.id, github_id=7, synced_at=at)

        def threads(self):
            with engine.connect() as connection:
                return list(iter_issues(connection, repository.id))

    return History()


@pytest.mark.parametrize("has_ids", [True, False])
def test_an_older_export_does_not_undo_an_edit_in_a_live_history(history, has_ids):
    history.sync(live(1, "removed", day(5)), at=day(2))
    old = issue(1)
    merged = history.merge(old if has_ids else replace(old, comments=(replace(old.comments[0], id=None),)))
    assert (merged.changed, merged.outdated) == (0, 1)
    assert "plumtree" not in str(history.threads())


def test_nor_does_it_bring_back_an_issue_or_a_comment_that_the_sync_did_not_find(history):
    history.sync(replace(live(2, "removed", day(2)), comments=()), live(4, "fine", day(4)), at=day(9))
    assert history.merge(issue(1), issue(2), issue(3)).outdated == 3
    assert "plumtree" not in str(history.threads())


def test_nor_does_it_undo_a_newer_export(history):
    history.merge(issue(1, "removed"), issue(3, "fine"))
    merged = history.merge(issue(1), issue(2, "fine"))
    assert (merged.changed, merged.outdated) == (1, 1)
    assert "plumtree" not in str(history.threads())


def test_a_newer_export_updates_a_synced_history(history):
    history.sync(live(1, "the password is plumtree", day(1)), at=day(2))
    assert history.merge(issue(1, "removed"), issue(3, "fine")).changed == 2
    assert "plumtree" not in str(history.threads())


def test_a_corrected_file_replaces_its_earlier_import(history):
    history.merge(issue(1), issue(2, "fine"))
    assert history.merge(issue(1, "removed"), issue(2, "fine")).changed == 1
    assert "plumtree" not in str(history.threads())


@pytest.mark.parametrize("number", [1, 2])
@pytest.mark.parametrize("home", ["example/project", "upstream/project", None])
def test_another_repositorys_export_is_refused(history, home, number):
    history.merge(issue(1, home=home))
    before = history.threads()
    with pytest.raises(UnreadableInputError, match="issues of other/tool"):
        history.merge(issue(number, home="other/tool"))
    assert history.threads() == before


def test_a_history_may_be_tried_under_any_name_and_be_added_to(history):
    history.merge(issue(1, home="upstream/project"))
    assert history.merge(issue(2, home="Upstream/Project"), issue(3, home=None)).changed == 2


def test_a_renamed_repository_is_the_same(history):
    history.merge(old := issue(1, home="old/name"))
    assert history.merge(replace(old, url=issue(1).url), issue(2)).changed == 2


def from_gh(*comments, home="example/project", **more):
    """Neither an edit nor hiding changes a date in `gh`'s comments."""
    said = [
        {
            "url": f"https://github.com/{home}/issues/1#issuecomment-{number}",
            "createdAt": day(number).isoformat(),
            "includesCreatedEdit": False,
            "isMinimized": False,
        }
        | fields
        for number, fields in comments
    ]
    record = {"number": 1, "title": f"Issue of {home}", "createdAt": day(1).isoformat(), "comments": said}
    return IssueJson.model_validate(record | more).to_issue()


SECRET, THANKS = (2, {"body": "plumtree"}), (3, {"body": "Thanks"})


@pytest.mark.parametrize(
    "removed",
    [
        {"body": "removed", "includesCreatedEdit": True},
        {"body": "plumtree", "isMinimized": True, "minimizedReason": "spam"},
    ],
)
def test_an_export_is_older_if_it_does_not_know_of_an_edit_or_of_hiding(history, removed):
    history.merge(from_gh((2, removed)))
    assert history.merge(from_gh(SECRET)).outdated == 1
    assert "plumtree" not in str(history.threads())
    assert history.merge(from_gh((2, removed))).outdated == 0


def test_the_issues_own_date_does_not_outweigh_a_later_edit_of_a_comment(history):
    old = from_gh(SECRET, updatedAt=day(2).isoformat())
    edited = replace(old.comments[0], body="removed", updated_at=day(5), edited=None)
    history.sync(replace(old, comments=(edited,)), at=day(1))
    assert history.merge(old).outdated == 1
    assert "plumtree" not in str(history.threads())


def test_a_newer_export_drops_a_comment_that_was_deleted(history):
    history.merge(from_gh(SECRET, THANKS))
    assert history.merge(from_gh(THANKS)).changed == 1
    assert "plumtree" not in str(history.threads())


def test_but_not_those_that_it_stops_short_of(history):
    history.merge(from_gh(SECRET, THANKS))
    history.merge(from_gh(SECRET, updatedAt=day(9).isoformat()))
    history.merge(from_gh(updatedAt=day(10).isoformat()))
    assert len(history.threads()[0].comments) == 2


def test_an_export_that_tells_of_no_locks_keeps_a_lock_for_spam(history):
    history.merge(from_gh(SECRET, active_lock_reason="spam"))
    history.merge(from_gh(SECRET, THANKS))
    assert history.threads()[0].lock_reason == "spam"


def test_the_comments_addresses_show_another_repository_too(history):
    history.merge(from_gh(SECRET))
    with pytest.raises(UnreadableInputError, match="issues of other/tool"):
        history.merge(from_gh(THANKS, home="other/tool"))
