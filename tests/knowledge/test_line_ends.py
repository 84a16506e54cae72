"""Reports, settings and docs read the same whatever ends their lines; test_issue_files.py has the files."""

import pytest

from classifier.issue import Issue
from classifier.report import read_report
from knowledge.docs.sections import split_document
from knowledge.settings import SettingsError, parse_settings

pytestmark = pytest.mark.parametrize("end", ["\r", "\r\n"])
SETTINGS = """mode: shadow
fixes:
  entries:
    - id: a
      match: b c d
      cause: |
        e
        f
      steps: g
"""


def test_a_report_that_came_from_no_file(end):
    body = "OS: Ubuntu 22.04\n\n```python\nimport torch\ntorch.ones(1).item(2)\n```\n"
    assert read_report(Issue("a", body.replace("\n", end))) == read_report(Issue("a", body))


def test_settings(end):
    assert parse_settings(SETTINGS.replace("\n", end)) == parse_settings(SETTINGS)


def test_the_line_of_a_fault_in_settings(end):
    with pytest.raises(SettingsError, match="line 3"):
        parse_settings(f"mode: shadow{end}digest:{end}  hour: late{end}")


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("faq.md", "# FAQ\n\n## Why does it fail?\n\nRun this:\n\n```\npip install x\n```\n"),
        ("faq.rst", "Why does it fail?\n=================\n\nRun this::\n\n    pip install x\n"),
    ],
)
def test_docs(end, path, text):
    [section] = split_document(path, text.replace("\n", end), "page")
    assert [section] == split_document(path, text, "page") and section.title == "Why does it fail?"
