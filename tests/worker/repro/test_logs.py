"""No flood pushes the failure out of the log that is judged or shown."""

import io
import tracemalloc

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.worker.repro.test_verdicts import run, traceback
from tests.worker.repro.toy import report, run_repro
from worker.repro.logs import KEPT_BYTES, log_tail, read_log
from worker.repro.messages import Cause

ERROR = "ValueError: The shapes do not fit."
RAISE = "raise ValueError('The shapes do not fit. ' + {})"
PLAIN = RAISE.format("''")
OTHERS = """
import atexit, traceback
def others():
    for n in range(3000):
        try: {}['other' + chr(97 + n % 26) + chr(97 + n // 26 % 26)]
        except KeyError: traceback.print_exc()
"""
FLOODS = {
    "one word": RAISE.format("'x' * 5_000_000"),
    "one line": RAISE.format("str(list(range(600_000)))"),
    "lines": RAISE.format("'[0. 1.]\\n' * 500_000"),
    "blank lines": RAISE.format("'\\n' * 9_000_000"),
    "error lines": "row = '\\nTypeError: a row failed'\n" + RAISE.format("row * 100_000"),
    "before, unended": f"print('.' * 3_000_000, end='')\n{RAISE.format('str([0] * 999_999)')}",
    "errors before": f"print('TypeError: a row failed\\n' * 100_000)\n{PLAIN}",
    "after": f"import atexit; atexit.register(print, 'closing\\n' * 500_000)\n{PLAIN}",
    "deep": "import sys; sys.setrecursionlimit(30_000); sys.tracebacklimit = 30_000\ndef f(n): g(n)\n"
    f"def g(n):\n    if n: f(n - 1)\n    {RAISE.format('str([0] * 999_999)')}\nf(3000)",
    "chained": f"try: {RAISE.format('str([0] * 999_999)')}\nfinally: raise OSError(str([1] * 999_999))",
}


@pytest.mark.parametrize("script", FLOODS.values(), ids=FLOODS)
def test_a_flood_hides_no_exception(sandbox, script):
    result = run(script, traceback(ERROR))
    assert (result.verdict, ERROR in result.output) == ("reproduced", True)


@pytest.mark.parametrize(
    ("pasted", "verdict"),
    [
        ("ValueError: cannot read ACGTACGTAC", "reproduced"),
        ("ValueError: cannot read ACGTAC...", "reproduced"),
        ("ValueError: cannot read […]", "reproduced"),
        ("ValueError: cannot write ACGT", "different_error"),
        ("TypeError: cannot read ACGT", "different_error"),
        ("ValueError", "different_error"),
    ],
)
def test_a_report_can_hold_only_the_start_of_a_huge_message(sandbox, pasted, verdict):
    assert run("raise ValueError('cannot read ' + 'ACGT' * 500_000)", traceback(pasted)).verdict == verdict


@pytest.mark.parametrize("flood", ["one word", "lines", "before, unended", "errors before", "after", "deep"])
def test_another_error_in_a_flood_is_named(sandbox, flood):
    result = run(FLOODS[flood], traceback("KeyError: 'k'"))
    assert (result.verdict, result.error.headline[: len(ERROR)]) == ("different_error", ERROR)


def test_the_reported_traceback_is_found_between_floods_of_others(sandbox):
    assert (
        run(f"{OTHERS}others(); atexit.register(others)\n{PLAIN}", traceback(ERROR)).verdict == "reproduced"
    )


def test_a_crashs_last_words_outlast_a_flood(sandbox):
    check = "F tensorflow/core/framework/tensor.cc:7] Check failed: 1 == NumElements() (1 vs. 2)"
    script = f"import os\nprint('step\\n' * 99_999 + bytes.fromhex('{check.encode().hex()}').decode())\n"
    result = run(f"{script}print('0x7f00 frame\\n' * 99_999); os.abort()", check)
    assert (result.verdict, "Check failed" in result.error.headline) == ("reproduced", True)


def test_the_command_shows_the_errors_first_line(sandbox, tmp_path):
    shown = run_repro(tmp_path, [report(f"import os\n{FLOODS['lines']}\n", ERROR)]).stdout
    assert f"  | {ERROR}" in shown and f"Reproduced: {ERROR}" in shown


def test_reading_a_log_takes_little_memory(tmp_path):
    with (tmp_path / "log").open("w+b") as file:
        file.writelines([traceback(ERROR).encode() * 10_000] * 16)
        tracemalloc.start()
        kept = read_log(file, "The shapes")
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
    assert len(kept) <= KEPT_BYTES and peak < 5_000_000


PIECES = st.sampled_from(["x", "\n", "é ", "error ", 'File "a.py", line 1\n', f"hf_{'aB3' * 12} "])
FLOOD = st.lists(st.tuples(PIECES, st.sampled_from([1, 999, 30_001])), max_size=4).map(
    lambda runs: "".join(piece * count for piece, count in runs)
)


@settings(max_examples=40, deadline=None)
@given(FLOOD, FLOOD, st.integers(6, 60), st.integers(400, 6000))
def test_any_log_keeps_what_is_sought_within_its_bounds(before, after, lines, characters):
    kept = read_log(io.BytesIO(f"{before}\n{ERROR}\n{after}".encode()), "The shapes")
    assert ERROR in kept and len(kept) <= KEPT_BYTES
    assert kept.count("aB3") == 12 * kept.count("hf_")
    end = log_tail(kept, Cause(headline=ERROR, fingerprint="", gist=""), lines=lines, characters=characters)
    assert ERROR in end and len(end) <= characters and len(end.splitlines()) <= lines
