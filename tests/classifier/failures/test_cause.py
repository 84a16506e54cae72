import json
from pathlib import Path

import pytest

from classifier.failures import MOST_FAILURES
from classifier.failures.text import squeezed
from tests.classifier.failures.reading import cause, class_name, failures, traceback

ERROR = "`RuntimeError: CUDA out of memory`"


HERE = Path(__file__).parent
REPORTS = [report.split("\n", 1) for report in (HERE / "reports.txt").read_text().split("\n@@ ")[1:]]
CASES = [json.loads(line) for line in (HERE.parents[1] / "data" / "cases.jsonl").read_text().splitlines()]


@pytest.mark.parametrize(
    "body",
    [
        f"This is not the usual {ERROR}; it simply hangs.",
        "There is no segmentation fault, only wrong numbers.",
        f"With a larger batch this would raise {ERROR}.",
        f"I am worried about {ERROR} on smaller cards.",
        f"At first I had {ERROR}, which I fixed with a smaller batch. Which seed did you use?",
        f"### The feature, motivation and pitch\n\nPrint the largest tensors beside {ERROR}.",
        f"之前遇到 {ERROR}，已经解决了。现在想问学习率。",
    ],
)
def test_negated_hypothetical_solved_and_wished_errors_are_mere_mentions(body):
    assert cause(body).mentioned


@pytest.mark.parametrize(
    "body",
    [
        f"Training does not start: {ERROR}",
        f"It should print the loss but gives {ERROR}.",
        f"I got {ERROR} and it is not fixed by a smaller batch.",
        f"I fixed the import, and now there is {ERROR}.",
        f"I got {ERROR} on 2.1. It is gone when I go back to 2.0.",
        "Please add support for this model.\n" + traceback("KeyError: 'mamba'"),
    ],
)
def test_errors_that_the_reporter_has_are_hit(body):
    assert not cause(body).mentioned


def test_an_error_that_was_hit_comes_before_one_that_is_mentioned():
    found = cause(f"At first I had {ERROR}, which I fixed.\n\nNow it ends in `KeyError: 'loss'`.")
    assert (found.type, found.mentioned) == ("KeyError", False)


@pytest.mark.parametrize(("heading", "body"), REPORTS, ids=[heading.split()[0] for heading, _ in REPORTS])
def test_finds_the_cause_in_each_layout(heading, body):
    _, title, kind, words = (part.strip() for part in heading.split("|", 3))
    found = cause(body, title)
    assert words in found.message
    assert class_name(found.type) == kind
    assert not found.mentioned


@pytest.mark.parametrize("case", CASES, ids=[case["id"] for case in CASES])
def test_reads_the_public_cases(case):
    found, expected = cause(case["body"], case["title"]), case["expect"]
    if not expected["message_contains"]:
        assert found is None or found.mentioned
        return
    assert squeezed(expected["message_contains"]) in squeezed(f"{found.type} {found.message}")
    assert class_name(expected["exception_type"]) in ("", class_name(found.type))


@pytest.mark.parametrize(
    "body",
    [
        "x.py:3: UserWarning: CUDA initialization: Found no NVIDIA driver on your system.",
        "WARNING 01-01 10:00:00 [ops.py:2] Failed to import with ModuleNotFoundError: No module named 'c'",
        "2024-01-01 10:00:00.1: E xla/cuda_dnn.cc:9261] Unable to register cuDNN factory: registered",
        "2024-01-01 10:00:00.1: W dso_loader.cc:64] Could not load dynamic library 'libcudart.so.11.0'",
        "```\nCUDA runtime version: Could not collect\nCould not collect\nError correction support: 0\n```",
        "```python\ntry:\n    run()\nexcept ValueError:\n    raise RuntimeError('CUDA error: oops')\n```",
        '```cpp\nstd::cerr << "Error: failed to predict." << std::endl;\n```',
        "```python\nclass ShapeError: pass\n```",
        "Raises:\n    ValueError: If the rank is unknown.",
        "The relative error is 0.3, and I cannot tell why.\nCannot wait for the release!",
    ],
)
def test_warnings_noise_and_source_code_are_no_failure(body):
    assert failures(body, "Results differ between runs") == ()


def test_eight_ranks_with_one_error_are_one_failure():
    lines = traceback("RuntimeError: rank RANK ran out of sockets").splitlines()
    log = "\n".join(f"[rank{n}]: {line.replace('RANK', str(n))}" for line in lines for n in range(8))
    (found,) = failures(log)
    assert [frame.function for frame in found.frames] == ["step"]


def test_wrappers_follow_their_cause_even_when_printed_first():
    log = traceback("RuntimeError: Engine core initialization failed.") + traceback("KeyError: 'lm_head'")
    assert [found.type for found in failures(log)] == ["KeyError", "RuntimeError"]


def test_the_number_of_failures_and_the_message_are_bounded():
    log = "".join(traceback(f"KeyError: '{letter * 3000}'") for letter in "ghijklmnopqr")
    found = failures(log)
    assert len(found) == MOST_FAILURES
    assert {len(failure.message) for failure in found} == {2000}


def test_a_message_keeps_its_own_lines_and_not_the_reporters():
    found = cause(traceback("RuntimeError: Bad keys:\n\tfirst\n\tsecond") + "How can I load it?")
    assert found.message == "Bad keys:\n\tfirst\n\tsecond"


def test_a_flattened_message_ends_where_the_reporter_goes_on():
    found = cause(" ".join(traceback("KeyError: 'labels'").split()) + " How can I solve this?")
    assert found.message == "'labels'"
