from datetime import UTC, datetime

from classifier.issue import Comment, Issue
from knowledge.storage.issues import count_issues, load_issue, save_issues
from knowledge.storage.repositories import (
    delete_repository,
    ensure_by_github_id,
    ensure_by_name,
    find_by_name,
)


def test_a_thread_comes_back_whole_and_is_saved_once(any_engine):
    moment = datetime(2025, 3, 1, tzinfo=UTC)
    issue = Issue("标题 😀", "body", 7, 2**40, created_at=moment, comments=(Comment("Hi", id=2**41),))
    with any_engine.begin() as connection:
        repository = ensure_by_name(connection, "example/project")
        assert [save_issues(connection, repository.id, [issue]) for _ in range(2)] == [1, 0]
        assert load_issue(connection, repository.id, 7) == issue


def test_a_name_that_passes_to_another_repository_takes_no_history_along(any_engine):
    with any_engine.begin() as connection:
        old = ensure_by_github_id(connection, 1, "example/project")
        save_issues(connection, old.id, [Issue("Private", number=1)])
        new = ensure_by_github_id(connection, 2, "Example/Project")
        assert find_by_name(connection, "example/project").id == new.id != old.id
        assert count_issues(connection, new.id) == 0
        assert ensure_by_github_id(connection, 1, "example/old").id == old.id


def test_a_forgotten_repositorys_id_is_not_given_out_again(any_engine):
    with any_engine.begin() as connection:
        old = ensure_by_name(connection, "example/project")
        save_issues(connection, old.id, [Issue("Gone", number=1)])
        delete_repository(connection, old.id)
        assert ensure_by_name(connection, "example/project").id != old.id
        assert count_issues(connection, old.id) == 0
