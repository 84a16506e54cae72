import pytest

from tests.classifier.failures.reading import cause


@pytest.mark.parametrize(
    ("file", "function", "package", "role"),
    [
        ("/home/user/train.py", "main", None, "user"),
        ("/home/user/vllm/examples/chat.py", "main", None, "user"),
        ("/v/lib/python3.11/site-packages/torch/nn/functional.py", "linear", "torch", "framework"),
        ("C:\\v\\Lib\\site-packages\\paddle\\nn\\layer\\norm.py", "forward", "paddlepaddle", "framework"),
        ("/src/vllm/vllm/engine/core.py", "step", "vllm", "framework"),
        ("/v/site-packages/torch/nn/modules/module.py", "_call_impl", "torch", "plumbing"),
        ("/v/site-packages/torch/nn/modules/module.py", "__call__", "torch", "plumbing"),
        ("/v/site-packages/torch/distributed/run.py", "main", "torch", "plumbing"),
        ("/usr/lib/python3.11/runpy.py", "_run_code", "python", "plumbing"),
        ("<frozen importlib._bootstrap>", "_find_and_load", "python", "plumbing"),
    ],
)
def test_a_frame_knows_its_package_and_role(file, function, package, role):
    (frame,) = cause(f'  File "{file}", line 7, in {function}\nKeyError: 0').frames
    assert (frame.file, frame.line, frame.function) == (file, 7, function)
    assert (frame.package, frame.role) == (package, role)


@pytest.mark.parametrize(
    "frame",
    [
        "File /app/net.py:7, in fit(self)\n----> 7 run()\n",
        "/app/net.py in fit(self)\n      6 x = 1\n----> 7 run()\n",
        "/app/net.py:7: in fit\n    run()",
        "╭─ Traceback (most recent call last) ─╮\n│ /app/net.py:7 in fit   │\n╰─╯",
        "    /app/net.py:7 fit  *\n        run()\n",
    ],
)
def test_reads_the_frames_of_ipython_pytest_rich_and_autograph(frame):
    (found,) = cause(f"{frame}\nKeyError: 0").frames
    assert (found.file, found.line, found.function) == ("/app/net.py", 7, "fit")


def test_a_crash_dump_gives_the_crashed_thread_with_the_innermost_frame_last():
    found = cause(
        "Fatal Python error: Segmentation fault\n\n"
        'Thread 0x01 (most recent call first):\n  File "idle.py", line 1 in wait\n\n'
        "Current thread 0x02 (most recent call first):\n"
        '  File "op.py", line 2 in launch\n  File "main.py", line 3 in <module>\n'
    )
    assert [frame.file for frame in found.frames] == ["main.py", "op.py"]
