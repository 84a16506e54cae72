"""Environments, versions and bisection, with the real uv."""

import io
import sys
import tarfile
import time
import zipfile
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from packaging.version import Version
from pydantic import ValidationError

from classifier.issue import Issue
from classifier.report import read_report
from tests.worker.repro.toy import SCRIPT, WORKS, report, write_wheel
from worker.repro.comment import conclusion
from worker.repro.environments import Environments
from worker.repro.executor import execute, find_change, next_release
from worker.repro.host import RunnerConfig
from worker.repro.messages import Order, Run, Script
from worker.repro.orders import make_order

PYTHON = Path(sys.executable)


def carry_out(body=None, package="toy", **options):
    read = read_report(Issue("It fails", body or report()))
    order = make_order(Script(text=read.script), read, timeout=60, gpu=None, package=package, **options)
    *_, result = execute(order, RunnerConfig(), None)
    return order, result


def verdicts(result):
    return {run.release: run.verdict for run in result.runs}


def test_the_reporters_release_and_the_latest_are_run(toy_index):
    body = report(f"import extra\n{SCRIPT}", versions="toy==1.4+cu121\nextra==1.0")
    reported, latest = carry_out(body)[1].runs
    assert (reported.verdict, reported.versions["toy"], reported.versions["extra"]) == (
        "reproduced",
        "1.4",
        "1.0",
    )
    assert (latest.verdict, latest.versions["toy"], latest.versions["extra"]) == ("passed", "1.8", "2.0")
    assert latest.is_latest


@pytest.mark.parametrize(
    ("versions", "expected"),
    [
        ("toy==1.8", {"1.8": "passed"}),
        ("other==1.0", {"1.8": "passed"}),
        ("toy==1.5.dev3", {"1.5.dev3": "could_not_run", "1.8": "passed"}),
        ("toy==1.4\nextra==0.1", {"1.4": "reproduced", "1.8": "passed"}),
    ],
)
def test_what_the_report_says_of_versions(toy_index, versions, expected):
    assert verdicts(carry_out(report(f"import extra\n{SCRIPT}", versions=versions))[1]) == expected


def test_only_the_allow_list_is_installed(toy_index, monkeypatch):
    (run,) = carry_out(report(f"import unlisted\n{SCRIPT}"), releases=["1.4"])[1].runs
    assert (run.verdict, run.error.headline) == (
        "could_not_run",
        "ModuleNotFoundError: No module named 'unlisted'",
    )
    assert "not among the packages" in carry_out(package="unlisted")[1].problem
    monkeypatch.setenv("KNOWNFIX_RUNNER_PACKAGES", "toy>=1.5,<1.8")
    assert verdicts(carry_out()[1]) == {"1.4": "could_not_run", "1.7": "passed"}


@pytest.mark.parametrize(
    "fields",
    [
        {"package": "--index-url=x"},
        {"package": "toy\n"},
        {"package": "toy @ file:///toy.whl"},
        {"releases": ["1.0 --no-binary toy"]},
        {"versions": {"toy": "1.0\nunlisted"}},
    ],
)
def test_an_order_cannot_carry_an_option_or_a_url(fields):
    with pytest.raises(ValidationError):
        Order(script=Script(text=""), timeout=1, **fields)


def test_a_source_distribution_is_never_built(toy_index, tmp_path):
    setup = f"open({str(tmp_path / 'built')!r}, 'w')".encode()
    backend = b'[build-system]\nrequires = []\nbuild-backend = "setup"\nbackend-path = ["."]\n'
    with tarfile.open(toy_index / "toy-3.0.tar.gz", "w:gz") as archive:
        for name, content in (("setup.py", setup), ("pyproject.toml", backend)):
            entry = tarfile.TarInfo(f"toy-3.0/{name}")
            entry.size = len(content)
            archive.addfile(entry, io.BytesIO(content))
    assert verdicts(carry_out(report(versions="toy==3.0"))[1]) == {"3.0": "could_not_run", "1.8": "passed"}
    assert not (tmp_path / "built").exists()


def test_a_wheels_start_up_hook_runs_only_inside_the_sandbox(toy_index, tmp_path):
    with zipfile.ZipFile(toy_index / "toy-1.0-py3-none-any.whl", "a") as wheel:
        wheel.writestr("hook.pth", f"import os; print('hooked'); os.system('touch {tmp_path}/outside')\n")
    for _ in range(2):
        assert "hooked" in carry_out(releases=["1.0"])[1].runs[0].output
    assert not (tmp_path / "outside").exists()


def test_the_cache_reuses_and_evicts_what_was_used_longest_ago(toy_index):
    for major in range(1, 5):
        write_wheel(toy_index, "big", f"{major}.0", WORKS + f"#{major}" * 500_000)
    environments = Environments(RunnerConfig(cache_size="3.6MB"))

    def use(major):
        with environments.use(PYTHON, [f"big=={major}.0"]) as python:
            return python

    with environments.use(PYTHON, ["big==1.0"]) as in_use:
        second, third = use(2), use(3)
        (second.parent / "mark").touch()
        time.sleep(0.05)  # file times are coarse
        assert (use(2).parent / "mark").exists()
        fourth = use(4)
    assert [python.exists() for python in (in_use, second, third, fourth)] == [True, True, False, True]


@pytest.mark.parametrize(
    ("releases", "versions", "expected"),
    [
        (["1.0", "1.5"], "", "runs without error on toy 1.2 and fails on toy 1.3. No release between"),
        (["1.0", "1.6"], "", "runs without error on toy 1.2 and fails on toy 1.3."),
        (["1.8", "1.3"], "", "fails on toy 1.5 and runs without error on toy 1.7. The change may also"),
        ([], "toy==1.4", "what had to be skipped: 1.6."),
        (["1.1"], "toy==1.4", "runs without error on toy 1.2 and fails on toy 1.3."),
        (["1.8"], "", "No change found: the script ran without error on each"),
        (["1.0", "1.2"], "", "No change found: the script ran without error on each"),
        (["1.3", "1.5"], "", "No change found: a bisection needs"),
    ],
)
def test_bisection(toy_index, releases, versions, expected):
    assert expected in conclusion(*carry_out(report(versions=versions), releases=releases, bisect=True))


def test_bisection_goes_back_from_a_failing_latest_with_a_report_that_names_no_error(toy_index, monkeypatch):
    monkeypatch.setenv("KNOWNFIX_RUNNER_PACKAGES", "toy<1.6")
    found = conclusion(*carry_out(report(error="", versions=""), bisect=True))
    assert "runs without error on toy 1.2 and fails on toy 1.3." in found


@given(st.integers(2, 200), st.data())
def test_bisection_finds_any_change_and_runs_nothing_twice(count, data):
    first_changed, broke = data.draw(st.integers(1, count - 1)), data.draw(st.booleans())
    skipped = data.draw(st.sets(st.integers(0, count - 1), max_size=3)) - {0, count - 1}
    releases = [Version(str(n)) for n in range(count)]
    runs, first = [], [releases[-1], releases[0]]
    while release := (first.pop() if first else next_release(releases, runs, bounded=True)):
        fails = (release.major >= first_changed) == broke
        verdict = "could_not_run" if release.major in skipped else "reproduced" if fails else "passed"
        runs.append(Run(verdict=verdict, release=str(release)))
    change = find_change(runs)
    assert change.broke == broke
    assert change.before.major < first_changed <= change.after.major
    assert set(range(change.before.major + 1, change.after.major)) <= skipped
    assert len({run.release for run in runs}) == len(runs) <= count.bit_length() + 2 + 2 * len(skipped)
