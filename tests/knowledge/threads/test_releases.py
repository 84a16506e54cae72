from datetime import UTC, datetime

import pytest

from classifier.facts import Fact, Report
from classifier.issue import ClosingChange
from knowledge.threads.past import Cutoff
from knowledge.threads.releases import (
    Release,
    delete_releases,
    fixed_in,
    next_comparison,
    running_version,
    save_comparison,
    save_releases,
)
from tests.knowledge.threads.building import HOME


def day(number):
    return datetime(2026, 3, number, tzinfo=UTC)


CHANGE = ClosingChange(f"{HOME}/pull/77", 77, "abc1234" + "0" * 33, day(10))


def release(tag, published, notes="", **fields):
    return Release(tag, f"{HOME}/releases/tag/{tag}", day(published), notes=notes, **fields)


@pytest.fixture
def connection(engine, repository):
    with engine.begin() as connection:
        yield connection


@pytest.fixture
def verdict(connection, repository):
    def verdict(releases, running=None, compared=(), cutoff=None):
        save_releases(connection, repository.id, releases)
        for tag, holds in dict(compared).items():
            save_comparison(connection, repository.id, CHANGE.commit, tag, holds)
        report = Report(environment={"project": Fact(running, "dump")} if running else {})
        found = fixed_in(connection, repository, CHANGE, report, cutoff)
        return found.verdict, found.version

    return verdict


SERIES = [release("v2.3.0", 1), release("v2.3.1", 12), release("v2.4.0", 20), release("v2.5.0", 28)]
ANCESTRY = {"v2.3.1": False, "v2.4.0": True}


@pytest.mark.parametrize(
    ("running", "expected"),
    [
        ("2.3.0", "upgrade"),
        ("2.3.1+cu121", "upgrade"),
        ("1.9", "upgrade"),
        ("2.4.0", "regression"),
        ("2.5.0", "regression"),
        ("2.5.0.dev20260325", "regression"),
        ("2.4.0.dev20260305", "released"),
        (None, "released"),
    ],
)
def test_the_reporters_version_decides(verdict, running, expected):
    assert verdict(SERIES, running, ANCESTRY) == (expected, "2.4.0")


@pytest.mark.parametrize(
    ("time", "expected"),
    [(None, "unknown"), (day(1), "unknown"), (day(11), "unreleased"), (day(15), "unreleased")],
)
@pytest.mark.parametrize("compared", [ANCESTRY, {"v2.3.1": False}])
def test_releases_after_the_cutoff_change_nothing(verdict, time, expected, compared):
    assert verdict(SERIES, "2.3.0", compared, Cutoff(time)) == (expected, None)


def test_no_release_since_the_merge_means_unreleased(verdict):
    assert verdict(SERIES[:1], "2.3.0") == ("unreleased", None)


def test_a_later_date_alone_proves_nothing(verdict):
    assert verdict(SERIES, "2.3.0") == ("unknown", None)


def test_a_repository_without_releases_is_not_told_to_wait_for_one(verdict):
    assert verdict([]) == ("unknown", None)


def test_the_notes_find_a_cherry_pick(verdict):
    releases = [*SERIES, release("v2.3.1", 12, "- Fix the crash (#77)")]
    assert verdict(releases, "2.3.0", ANCESTRY) == ("upgrade", "2.3.1")


@pytest.mark.parametrize("notes", ["## Known issues\n- #77", "- Revert #77", "- #771", "- other/repo#77"])
def test_a_mention_in_the_notes_is_not_always_the_fix(verdict, notes):
    assert verdict([release("v2.4.0", 20, notes)], "2.3.0") == ("unknown", None)


def test_a_patch_to_an_old_series_does_not_reach_a_newer_one(verdict):
    releases = [release("v2.4.0", 5), release("v2.3.1", 12, "#77"), release("v2.4.1", 14, "#77")]
    assert verdict(releases, "2.4.0") == ("upgrade", "2.4.1")


def test_candidates_and_other_packages_do_not_count(verdict):
    releases = [SERIES[0], release("v2.4.0rc1", 15, "#77"), release("plugin-v9.0", 16, "#77")]
    assert verdict(releases, "2.3.0") == ("unreleased", None)


def test_github_is_asked_about_one_release_after_another_until_one_holds_it(connection, repository):
    save_releases(connection, repository.id, SERIES)
    asked = []
    while tag := next_comparison(connection, repository.id, CHANGE):
        asked.append(tag)
        save_comparison(connection, repository.id, CHANGE.commit, tag, ANCESTRY[tag])
    assert asked == ["v2.3.1", "v2.4.0"]


def test_a_deleted_release_is_not_named(verdict, connection, repository):
    verdict(SERIES[:3], compared=ANCESTRY)
    delete_releases(connection, repository.id, ["v2.4.0"])
    assert verdict([]) == ("unreleased", None)


def test_the_package_may_be_named_unlike_its_repository():
    report = Report(environment={"torch": Fact("2.3.0", "dump"), "numpy": Fact("2.0", "dump")})
    assert running_version("pytorch/pytorch", report) == "2.3.0"
    assert running_version("vllm-project/vllm", report) is None
