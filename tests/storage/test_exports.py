from dataclasses import replace
from datetime import UTC, datetime

import pytest

from classifier.issue import Comment, Issue
from classifier.issue_files import UnreadableInputError
from knowledge.storage.exports import merge_export
from knowledge.storage.issues import iter_issues
from knowledge.storage.repositories import get_repository, update_repository
from knowledge.storage.threads import merge_threads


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
