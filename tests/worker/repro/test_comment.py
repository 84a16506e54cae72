"""A run that passes says so when it was not on the reporter's platform."""

import json

import pytest

from classifier.issue import Issue
from classifier.report import read_report
from tests.worker.repro.hosts import status
from tests.worker.repro.test_via_actions import play, with_workflow
from tests.worker.repro.toy import report, run_repro
from worker.repro.comment import differences
from worker.repro.messages import Run
from worker.repro.orders import reported_platform

A100 = "NVIDIA A100-SXM4-40GB"
ON_A_MAC = f"I am on an Apple M1.\n\n{report()}"
ELSEWHERE = "Ran without error, but not on the reporter's platform"


@pytest.mark.parametrize(
    ("words", "gpu", "expected"),
    [
        ("It fails.", None, ""),
        ("It fails.", A100, ""),
        ("I use Ubuntu 22.04 (x86_64).", None, ""),
        ("I use Ubuntu 22.04 (aarch64).", None, "x86_64 instead of arm64"),
        ("I use Windows 11.", None, "Linux instead of Windows"),
        ("I use WSL2 with Ubuntu 22.04.", None, "Linux instead of WSL"),
        (ON_A_MAC, None, "Linux instead of macOS, x86_64 instead of arm64, CPU instead of Apple M1"),
        ("My GPU is an A100.", None, "CPU instead of A100"),
        ("My GPU is an A100.", A100, ""),
        ("My GPU is a V100.", A100, f"{A100} instead of V100"),
        ("My GPU is an RTX 3090.", "NVIDIA A10", "NVIDIA A10 instead of RTX 3090"),
        ("My GPU is an RX 7900 XTX.", A100, f"{A100} instead of RX 7900 XTX"),
        ("I use ROCm 6.1.", A100, f"{A100} instead of AMD GPU"),
        ("I use torch 2.1.0+cpu.", A100, f"{A100} instead of CPU"),
        ("I use torch 2.1.0+cpu.", None, ""),
    ],
    ids=lambda value: (value or "")[:30],
)
def test_differences(words, gpu, expected):
    theirs = reported_platform(read_report(Issue("It fails", words)))
    assert differences(Run(verdict="passed", cpu_arch="x86_64", gpu=gpu), theirs) == expected


def test_the_command_line_says_so(toy_index, tmp_path):
    line = json.loads(run_repro(tmp_path, [ON_A_MAC], "--package", "toy", "--json").stdout)
    assert (line["verdict"], line["other_platform"][:22]) == ("passed", "Linux instead of macOS")
    assert line["runs"][0]["other_platform"] is None and line["cpu_arch"] in ("x86_64", "arm64")
    options = ("--package", "toy", "--bisect", "--release", "1.2", "--release", "1.3")
    bisected = run_repro(tmp_path, [ON_A_MAC], *options).stdout
    assert f"1.2: {ELSEWHERE}" in bisected and "CPU instead of Apple M1), so the script may still" in bisected


@pytest.mark.parametrize(
    ("title", "command", "note"),
    [
        ("add() fails", "repro", "not the reporter's platform (Linux instead of macOS, "),
        ("add() fails", "bisect 1.2 1.3", "not the reporter's platform (Linux instead of macOS, "),
        ("调用加法函数时报错", "repro", "与提问者的不同（本次为 Linux，报告中为 macOS；"),
    ],
    ids=["English", "bisection", "Chinese"],
)
def test_the_comment_says_so(service, toy_index, tmp_path, title, command, note):
    project = with_workflow(service)
    issue = project.add_issue(title, ON_A_MAC)
    issue.comment(f"/knownfix {command}")
    service.settle()
    play(project.runs[0], tmp_path)
    body = status(service, issue, "done")
    assert note in body and f"| {ELSEWHERE} |" in body
    assert body.count("not on the reporter's platform") == 1
