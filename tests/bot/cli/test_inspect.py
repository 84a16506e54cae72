import json
import os
import subprocess
import sys

from tests.classifier.failures.reading import traceback
from tests.classifier.text.test_secrets import TOKENS

REPORT = f"# 导入失败\n\ntorch 2.1.0 on Windows 11\n```\n{traceback(f'OSError: refused {TOKENS[0]}')}```"
COMMAND = [sys.executable, "-X", "importtime", "-c", "from bot.cli.main import main; main()", "inspect"]


def inspect(*arguments, text, home):
    environment = os.environ | {"KNOWNFIX_HOME": str(home)}
    return subprocess.run(
        [*COMMAND, "-", *arguments], input=text, capture_output=True, encoding="utf-8", env=environment
    )


def test_prints_the_contracts_fields_without_torch_or_a_database(tmp_path):
    done = inspect("--json", text=REPORT, home=tmp_path)
    answer = json.loads(done.stdout)
    assert (answer["error"]["type"], answer["error"]["message"]) == ("OSError", "refused [masked]")
    assert answer["error"]["frames"][0].items() >= {"file": "/home/user/train.py", "line": 3}.items()
    assert answer["environment"] == {"torch": "2.1.0", "os": "Windows 11"}
    assert (answer["script"], answer["resolution"], answer["language"]) == (None, None, "zh")
    imported = {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
    assert "classifier.report" in imported
    assert not imported & {"torch", "sklearn", "sqlalchemy", "celery", "requests"}
    assert not list(tmp_path.iterdir())


def test_shows_a_reading_to_people(tmp_path):
    shown = inspect(text=REPORT, home=tmp_path).stdout
    assert "OSError: refused [masked]" in shown
    assert "Windows 11" in shown


def test_shows_any_script_where_the_output_has_a_code_page(tmp_path, monkeypatch):
    monkeypatch.setenv("PYTHONIOENCODING", "cp1252")
    assert "导入失败" in inspect(text=REPORT, home=tmp_path).stdout


def test_shows_no_token_of_the_comment_that_solved_it(tmp_path):
    comments = [
        {"user": "bo", "author_association": "MEMBER", "body": f"Set `HUB={TOKENS[0]}` and try again."},
        {"user": "ann", "body": "That fixed it, thanks!"},
    ]
    thread = {"title": "Refused", "user": "ann", "state": "closed", "comments": comments}
    assert "HUB=[masked]" in inspect(text=json.dumps(thread), home=tmp_path).stdout


def test_a_bad_line_is_named_before_anything_is_printed(tmp_path):
    done = inspect("--json", text='{"title": "a"}\n{"title": ', home=tmp_path)
    assert (done.returncode, done.stdout) == (1, "")
    assert "knownfix: standard input, line 2: not valid JSON" in done.stderr
