"""Four threads are history enough, however the next reporter words the error."""

import json

import pytest

from classifier.issue_files import read_issues
from tests.knowledge.triage.project import ids
from tests.support.reports import CUDNN, DOUBLE, HISTORY, SYNC_NORM, WISH, traceback


@pytest.fixture
def project(project, tmp_path):
    (tmp_path / "history.json").write_text(json.dumps(HISTORY))
    project.store(*read_issues(str(tmp_path / "history.json")))
    return project


def test_the_missing_operator_needs_the_gpu_build(project):
    for title, body in [
        ("Crash in the backbone", traceback(SYNC_NORM, "paddle/nn/layer/norm.py")),
        ("Cannot train", f"I get {SYNC_NORM} as training starts."),
        ("Fails on my laptop", "AttributeError: module 'paddle._C_ops' has no attribute 'sync_batch_norm'"),
        ("No luck", "It says that the module has no attribute 'sync_batch_norm' when I train on a CPU"),
        ("训练报错", f"在 CPU 上训练时报错，请问怎么解决：\n{SYNC_NORM}"),
    ]:
        fix = project.triage(title, body).fixes[0]
        assert (fix.id, "GPU version" in fix.text) == ("thread:1", True), title


def test_the_cudnn_error_gets_the_reporters_own_finding(project):
    for title, body in [
        ("SSD crashes on a Tesla P100", traceback(CUDNN, "nhwc/batch_norm.py", "forward")),
        ("cuDNN error in training", CUDNN),
        ("Benchmark dies", "The run stops with `cuDNN error: CUDNN_STATUS_NOT_SUPPORTED` in batch norm."),
    ]:
        fix = project.triage(title, body).fixes[0]
        assert (fix.id, "P100" in fix.text, "V100" in fix.text) == ("thread:2", True, True), title


def test_whoever_has_the_card_that_cured_it_is_not_told_to_get_one(project):
    decision = project.triage("cuDNN error in training", f"GPU: Tesla V100\n\n{CUDNN}")
    assert "thread:2" not in decision.suggestions


def test_the_later_fix_is_given_and_not_the_advice_that_failed(project):
    for title, body in [
        ("GPU training does not start", "With CUDA 8.0 I only get `Cuda Error: invalid device function`."),
        (
            "Aborts at once",
            "```\nCheck failed: cudaSuccess == err (0 vs. 8) Cuda Error: invalid device function\n```",
        ),
        (
            "Source build is broken",
            "RuntimeError: CUDA error: invalid device function\n\nBuilt for CUDA 8.0.",
        ),
    ]:
        decision = project.triage(title, body)
        assert ids(decision)[0] == "thread:3", title
        assert "CUDA_VERSION" in decision.comment and "flags.cmake" not in decision.comment


def test_an_open_thread_is_listed_under_the_catalogues_answer_and_not_as_solved(project):
    decision = project.triage("Type mismatch", traceback(DOUBLE, "torch/nn/modules/conv.py"))
    assert [fix.source for fix in decision.fixes] == ["catalogue"]
    assert [(pointer.id, pointer.solved) for pointer in decision.offered[1:]] == [("thread:4", False)]
    assert ".float()" in decision.comment and "(open)" in decision.comment
    assert "solved" not in decision.comment


def test_look_alikes_are_ranked_but_bring_no_comment(project):
    for title, body in [WISH, ("Add a GPU version of the detector benchmark", "")]:
        decision = project.triage(title, body)
        assert decision.similar and decision.comment is None
