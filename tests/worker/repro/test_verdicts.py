"""Every verdict, from the real sandbox."""

import socket

import pytest

from classifier.issue import Issue
from classifier.report import read_report
from worker.repro.comment import outcome
from worker.repro.executor import execute
from worker.repro.host import RunnerConfig
from worker.repro.messages import Script
from worker.repro.orders import make_order
from worker.repro.sandbox import Outcome
from worker.repro.verdicts import judge

pytestmark = pytest.mark.usefixtures("sandbox")

SEGFAULT = "import ctypes; ctypes.string_at(0)"
CAUGHT = "try:\n    float('x')\nexcept Exception as error:\n    print('Error:', error)"
NO_FILE = "FileNotFoundError: [Errno 2] No such file or directory"
IN_TORCH = "/env/site-packages/torch/optim/adam.py"
FAULT_DUMP = """Fatal Python error: Segmentation fault

Current thread 0x00007f2c (most recent call first):
  File "/usr/lib/python3.10/ctypes/__init__.py", line 517 in string_at
  File "/home/me/train.py", line 3 in <module>"""


def traceback(error, file="/home/me/train.py"):
    return f'Traceback (most recent call last):\n  File "{file}", line 9, in <module>\n    go()\n{error}'


def read(log):
    return read_report(Issue("A problem", f"```\n{log}\n```"))


def run(script, log="", language="python", timeout=60, **settings):
    order = make_order(Script(text=script, language=language), read(log), timeout=timeout, gpu=None)
    *_, result = execute(order, RunnerConfig(**settings), None)
    return result.runs[0]


@pytest.mark.parametrize(
    ("script", "log", "verdict"),
    [
        ("int('x')", traceback("ValueError: invalid literal for int() with base 10: 'x'"), "reproduced"),
        ("1 / 0", traceback("ZeroDivisionError: division by zero"), "reproduced"),
        ("raise OSError('size 8 at 0x7f11 is odd')", "OSError: size 512 at 0x55ab is odd", "reproduced"),
        (SEGFAULT, "Segmentation fault (core dumped)", "reproduced"),
        (SEGFAULT, FAULT_DUMP, "reproduced"),
        ("import os; os.abort()", "Aborted (core dumped)", "reproduced"),
        ("import os; os.kill(os.getpid(), 4)", "Illegal instruction (core dumped)", "reproduced"),
        ("import absent", traceback("ModuleNotFoundError: No module named 'absent'"), "reproduced"),
        (
            "import threading; threading.Thread(target=lambda: {}['key']).start()",
            traceback("KeyError: 'key'"),
            "reproduced",
        ),
        ("import os; print('free(): invalid pointer'); os.abort()", "Aborted (core dumped)", "reproduced"),
        (
            "raise ValueError('cannot reshape array of size 6')",
            "cannot reshape array of size 6",
            "reproduced",
        ),
        (
            CAUGHT.replace("float('x')", "raise OSError('cannot reshape array')"),
            "cannot reshape array",
            "reproduced",
        ),
        (CAUGHT, "Error: could not convert string to float: 'x'", "reproduced"),
        (CAUGHT, traceback("ValueError: could not convert string to float: 'x'"), "reproduced"),
        ("open('data/a.npy')", traceback(f"{NO_FILE}: '/home/me/a.npy'"), "reproduced"),
        ("open('data/a.npy')", traceback(f"{NO_FILE}: '/env/site-packages/toy/vocab.txt'"), "could_not_run"),
        ("[][0]", traceback("IndexError: list index out of range"), "reproduced"),
        ("[][0]", traceback("IndexError: list index out of range", IN_TORCH), "different_error"),
        (SEGFAULT, "Illegal instruction (core dumped)", "different_error"),
        (SEGFAULT, traceback("ValueError: bad shape"), "different_error"),
        ("raise ValueError('bad dtype')", traceback("ValueError: bad shape"), "different_error"),
        ("raise TypeError('bad shape')", traceback("ValueError: bad shape"), "different_error"),
        ("{}['one']", traceback("KeyError: 'other'"), "different_error"),
        ("raise SystemExit(3)", traceback("ValueError: bad shape"), "different_error"),
        ("assert 0.1 + 0.2 == 0.3", "", "different_error"),
        ("print(0.1 + 0.2)", "", "passed"),
        ("print('ValueError: bad shape')", traceback("ValueError: bad shape"), "passed"),
    ],
)
def test_verdict(script, log, verdict):
    assert run(script, log).verdict == verdict


@pytest.mark.parametrize(
    ("script", "reason"),
    [
        ("import absent", "module"),
        ("open('data/train.csv')", "file is missing"),
        ("open('/results', 'w')", "scratch"),
        ("import huggingface_hub as hub; hub.hf_hub_download('some/model', 'config.json')", "model"),
        ("raise AssertionError('Torch not compiled with CUDA enabled')", "GPU"),
        ("raise RuntimeError('Found no NVIDIA driver on your system.')", "GPU"),
        ("raise RuntimeError(\"Could not run 'aten::empty' with arguments from the 'MPS' backend\")", "GPU"),
        ("import math; print(model(math.pi))", "incomplete"),
        ("import math\ndef test_it():\n    math.sqrt(-1)", "calls nothing"),
        ("import argparse; p = argparse.ArgumentParser(); p.add_argument('a'); p.parse_args()", "arguments"),
        ("import os; os.environ['LOCAL_RANK']", "variables"),
        ("input()", "input"),
    ],
)
def test_what_the_sandbox_lacks_is_no_result(script, reason):
    result = run(script, traceback("ModuleNotFoundError: No module named 'other'"))
    assert result.verdict == "could_not_run"
    assert reason in result.reason


def test_a_reported_warning_is_reproduced_by_a_clean_exit():
    log = "t.py:2: RuntimeWarning: divide by zero encountered in divide\n"
    report = read_report(Issue("A warning from a division", f"```\n{log}```"))
    order = make_order(Script(text="go()"), report, timeout=1, gpu=None)
    assert [judge(Outcome(0, output), order).verdict for output in (log, "")] == ["reproduced", "passed"]


FIELDS = "'NoneType' object has no attribute '_fields'"
NO_FIELDS = traceback(f"AttributeError: {FIELDS}", "/env/site-packages/tensorflow/autograph/cfg.py")


def handled(statement, expression="None._fields"):
    """As a library does it: the script does not hold the message."""
    return (
        "import concurrent.futures as futures, logging, sys, warnings\n"
        f"error = futures.ThreadPoolExecutor().submit(lambda: {expression})\n"
        f"error = error.exception()\n{statement}"
    )


@pytest.mark.parametrize(
    "script",
    [
        handled("logging.warning('AutoGraph could not transform f.\\nCause: %s\\nTo silence this', error)"),
        handled("warnings.warn(f'Falling back. Cause: {error}')"),
        handled("print('W0519 21:35:32.9 1402 ag.py:161] Cause:', error); print('ValueError: other')"),
        handled(f"print(error)  # AttributeError: {FIELDS}"),
        handled("print('an error\\n' * 200_000, 'Cause:', error, '\\nan error' * 200_000)"),
        f'import warnings; warnings.warn("Cause: {FIELDS}")',
        f"import logging; logging.warning('Cause: %s', {FIELDS!r})",
        f'print("WARNING:tensorflow:Could not transform f.\\nCause: {FIELDS}")',
    ],
    ids=["logged", "warned", "among others", "in a comment too", "flood", "own", "own log", "own label"],
)
def test_the_reported_failure_as_a_warning_is_reproduced(script):
    result = run(script, NO_FIELDS)
    assert outcome(result, None) == f"Reproduced (printed, though the exit was normal): {FIELDS}"
    assert FIELDS in result.output


@pytest.mark.parametrize(
    ("expression", "log"),
    [
        ("None._field_types", NO_FIELDS),
        ("{}['loss']", traceback("KeyError: 'loss'")),
        ("open('b.npy')", traceback(f"{NO_FILE}: '/home/me/a.npy'")),
    ],
)
def test_a_warning_that_is_only_like_the_report_is_not(expression, log):
    assert outcome(run(handled("print('Cause:', error)", expression), log), None) == "Ran without error"


@pytest.mark.parametrize(("ending", "verdict"), [("", "passed"), ("\nexit(1)", "different_error")])
@pytest.mark.parametrize(
    "script",
    [
        f"print({NO_FIELDS!r})",
        f"try:\n    print({f'AttributeError: {FIELDS}'!r})\nexcept OSError:\n    pass",
        f'"""\n{NO_FIELDS}\n"""\nprint(open(__file__).read())',
        f"# AttributeError: {FIELDS}\nprint(open(__file__).read())",
        f'def f():\n    raise AttributeError("{FIELDS}")\nprint(open(__file__).read())',
    ],
    ids=["traceback", "beside an except", "docstring", "comment", "unreached raise"],
)
def test_an_echo_of_the_scripts_own_text_is_not_reproduced(script, ending, verdict):
    assert run(script + ending, NO_FIELDS).verdict == verdict


@pytest.mark.parametrize("call", ["print", "warnings.warn"])
def test_a_line_that_the_report_shows_without_an_exception_is_reproduced_by_that_line(call):
    script, line = f'import warnings\n{call}("Cause: {FIELDS}")', f"Cause: {FIELDS}"
    whole = read_report(Issue("A problem", f"```python\n{script}\n```\n\n```\n{line}\n```"))
    *_, result = execute(make_order(Script(text=script), whole, timeout=60, gpu=None), RunnerConfig(), None)
    assert (result.runs[0].verdict, result.runs[0].error.headline) == ("reproduced", line)


def test_printing_a_crashs_notice_is_no_crash():
    notice = "Segmentation fault (core dumped)"
    assert run(f"print({notice!r})", notice).verdict == "passed"


def test_a_warning_with_the_reports_outer_error_is_not_called_without_error():
    link = "During handling of the above exception, another exception occurred:"
    log = f"{traceback('SyntaxError: unexpected EOF while parsing')}\n\n{link}\n\n{NO_FIELDS}"
    told = outcome(run(handled("print('Cause:', error)"), log), None)
    assert told == f"Exited normally, but printed (another of the report's errors): {FIELDS}"


def test_a_warning_may_start_with_another_path():
    said = "/kernels/mfcc.cc:131 the count was not true"
    script = f"import os; print('Cause:', os.getcwd() + {said[::-1]!r}[::-1])"
    assert run(script, traceback(f"RuntimeError: /home/me{said}")).verdict == "reproduced"


def test_an_echoed_traceback_of_several_parts_is_not_reproduced():
    log = traceback(
        "ValueError: in converted code:\n\n    a.py:3 f  *\n        g()\n\n    ValueError: Unknown graph."
    )
    assert run(f"print({log!r})", log).verdict == "passed"


def test_an_echo_is_not_called_without_error():
    for script, language in ((f"print({NO_FIELDS!r})", "python"), (f'echo "Cause: {FIELDS}"', "shell")):
        told = outcome(run(script, NO_FIELDS, language), None)
        assert told == f"Exited normally, but printed (words that the script itself holds): {FIELDS}"


def test_a_failure_that_the_script_also_quotes_is_still_one():
    log = traceback("ValueError: The shapes do not fit.")
    shell = "echo \"raise ValueError('The shapes do not fit.')\" > /tmp/a.py; python /tmp/a.py"
    assert run(shell, log, "shell").verdict == "reproduced"
    assert run(f"{NO_FIELDS.replace('/env', '/lib')!r}\nNone._fields", NO_FIELDS).verdict == "reproduced"
    assert run(f"'Segmentation fault (core dumped)'\n{SEGFAULT}", FAULT_DUMP).verdict == "reproduced"


def test_a_handled_traceback_does_not_hide_the_reported_one():
    script = "import traceback\ntry: [].pop()\nexcept IndexError: traceback.print_exc()\n{}['key']"
    assert run(script, traceback("KeyError: 'key'")).verdict == "reproduced"


def test_a_gpus_error_cannot_pass_on_the_cpu():
    result = run(
        "print('cpu')", traceback("RuntimeError: CUDA error: an illegal memory access was encountered")
    )
    assert (result.verdict, "GPU" in result.reason) == ("could_not_run", True)
    assert run("print('cpu')", traceback("AssertionError: Torch not compiled with CUDA")).verdict == "passed"


def test_a_traceback_in_a_clean_exit_is_not_called_without_error():
    result = run("import threading; threading.Thread(target=[].pop).start()", traceback("KeyError: 'k'"))
    assert outcome(result, None) == "Exited normally, but printed: IndexError: pop from empty list"


def test_a_missing_network_is_no_result():
    with socket.create_server(("127.0.0.1", 0)) as server:
        script = f"import urllib.request as r; r.urlopen('http://127.0.0.1:{server.getsockname()[1]}')"
        assert "network" in run(script).reason


def test_our_own_kill_is_not_the_reported_one():
    result = run("import time; hoard = b'x' * 300_000_000; time.sleep(50)", "Killed", memory="150MB")
    assert (result.verdict, result.reason) == ("could_not_run", "it used more memory than the runner allows")


def test_a_general_error_from_another_package_is_another_error():
    error = "IndexError: list index out of range"
    order = make_order(Script(text="go()"), read(traceback(error, IN_TORCH)), timeout=1, gpu=None)
    verdicts = [
        judge(Outcome(1, traceback(error, f"/cache/site-packages/{file}")), order).verdict
        for file in ("torch/optim/adam.py", "numpy/lib/npyio.py")
    ]
    assert verdicts == ["reproduced", "different_error"]


def test_a_shell_script_stops_at_its_first_failure():
    script = "echo \"raise KeyError('k')\" > a.py\npython a.py\necho went on"
    result = run(script, traceback("KeyError: 'k'"), "shell")
    assert result.verdict == "reproduced"
    assert "went on" not in result.output
    assert "program is missing" in run("no-such-program", language="shell").reason


def test_the_output_is_masked_and_readable():
    output = run(r"import os; os.write(1, b'\x1b[31mhf_' + b'aB3' * 12 + b'\x1b[0m \xff')").output
    assert output.strip() == "[masked] \ufffd"
