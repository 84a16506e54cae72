import pytest

from tests.classifier.failures.reading import traceback
from tests.classifier.reading import read

SCRIPT = "import torch\nx = torch.ones(2)\nprint(x << 1)\n"


@pytest.mark.parametrize(
    "body",
    [
        f"```python\n{SCRIPT}```",
        f"### Standalone code to reproduce the issue\n\n```shell\n{SCRIPT}```",
        f"~~~\n{SCRIPT}~~~",
        f"```python\n{SCRIPT}```".replace("\n", "\r\n"),
        f"This is enough:\n\n{SCRIPT}\nWhat am I doing wrong?",
        f"```\n{SCRIPT}{traceback('KeyError: 0')}```",
        f"```\n!pip install torch\n%matplotlib inline\n{SCRIPT}```",
        f"```bash\ncat > r.py <<'END'\n{SCRIPT}END\npython r.py\n```",
        f"<pre>{SCRIPT.replace('<', '&lt;')}</pre>",
        "```\n>>> import torch\n>>> x = torch.ones(2)\n>>> print(x << 1)\ntensor([2., 2.])\n```",
        "```\nIn [1]: import torch\n\nIn [2]: x = torch.ones(2)\n   ...: print(x << 1)\nOut[2]: 2\n```",
        "> import torch\n> x = torch.ones(2)\n> print(x << 1)",
    ],
)
def test_finds_the_script_in_each_layout(body):
    assert read(body).script == SCRIPT


def test_adds_the_imports_that_go_without_saying():
    script = read("```python\nprint(F.relu(torch.ones(1)))\n```").script
    assert script == "import torch.nn.functional as F\nimport torch\n\nprint(F.relu(torch.ones(1)))\n"


def test_joins_a_snippet_to_the_one_that_defines_its_names():
    body = "```python\nimport jax\ndef f(x):\n    return x\n```\nand then\n```python\njax.jit(f)(1)\n```"
    assert read(body).script == "import jax\ndef f(x):\n    return x\n\njax.jit(f)(1)\n"


def test_takes_the_code_out_of_a_command():
    assert (
        read('```\npython -c "import paddle; paddle.ones([1])"\n```').script
        == "import paddle; paddle.ones([1])\n"
    )


def test_a_prompt_marker_in_a_string_is_no_here_document():
    script = 'import vllm\nprompt = """<<SYS>>\nBe brief.\n"""\nprint(prompt)\n'
    assert read(f"```python\n{script}```").script == script


@pytest.mark.parametrize(
    "body",
    [
        "It crashes when I import torch on Tuesdays.",
        "```bash\npip install vllm\nvllm serve gpt2\n```",
        f"```\n{traceback('KeyError: 0')}```",
        "```python\nfrom .utils import helper\nhelper()\n```",
        "```python\nimport torch\ndef f(:\n    pass\n```",
        '```\npython -c "import tensorflow as tf; print(tf.GIT_VERSION, tf.VERSION)"\n```',
    ],
)
def test_what_cannot_run_is_no_script(body):
    assert read(body).script is None
