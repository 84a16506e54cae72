import pytest

from classifier.text.unwrap import unwrap


@pytest.mark.parametrize(
    ("wrapped", "plain"),
    [
        ("a\r\nb", "a\nb"),
        ("\x1b[1;31mred\x1b[0m #033[36mblue^[[0m [1;35mbare[0m", "red blue bare"),
        ("<pre>in &lt;module&gt;</pre>", "```\nin <module>\n```\n"),
        ("> > [rank0]:   indented", "  indented"),
        ("[  12.345678] amdgpu: ready", "amdgpu: ready"),
        ("(APIServer pid=7) INFO 01-02 03:04:05 [api.py:6] version 0.9", "INFO: version 0.9"),
        ("(Worker pid=7) done [repeated 3x across cluster]", "done"),
    ],
)
def test_removes_wrapping(wrapped, plain):
    assert unwrap(wrapped) == plain


def test_leaves_markdown_tables_prompts_and_paths_alone():
    text = "### Log\n\n```python\n>>> x[0]\n    C:\\new\\train.py\n```\n| GPU | 0 |\n- [x] searched\nlr [1m]"
    assert unwrap(text) == text


def test_gathers_each_ranks_traceback():
    lines = ["Traceback (most recent call last):", '  File "a.py", line 1, in f', "KeyError: RANK"]
    log = "\n".join(f"[rank{n}]: {line.replace('RANK', str(n))}" for line in lines for n in (0, 1))
    assert unwrap(log) == "\n".join(line.replace("RANK", str(n)) for n in (0, 1) for line in lines)


def test_learns_an_unknown_prefix_from_the_traceback():
    lines = ["Traceback (most recent call last):", '  File "a.py", line 1, in f', "KeyError: 0"]
    assert unwrap("\n".join(f"{9 + n}.5s | job | {line}" for n, line in enumerate(lines))) == "\n".join(lines)


def test_prefixes_give_a_flattened_log_its_lines_back():
    lines = [f"the quick brown fox jumps over dog number {n}" for n in range(4)]
    assert unwrap(" ".join(f"[rank0]: {line}" for line in lines)) == "\n".join(lines)
