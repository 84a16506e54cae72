import json

import pytest

REPORT = "# Slow\n\n### Python version\n\n3.10.6\n\n### System\n\nPyTorch version: 2.1.2\n"


@pytest.mark.parametrize(
    "pasted",
    [REPORT.replace("\n", "\r"), json.dumps({"title": "Slow", "body": REPORT.removeprefix("# Slow")})],
)
def test_the_environment_is_read_from_old_line_ends_and_from_json(service, pasted):
    page = service.client.post("/", data={"report": pasted}).text
    reading = page.partition("</textarea>")[2]
    assert "3.10.6" in reading and "2.1.2" in reading


@pytest.mark.parametrize(
    ("pasted", "cause"),
    [("number,title\r\n1,a\r\n2,b", "a table"), ('[{"title": "a"}, {"title": "b"}]', "2 issues")],
)
def test_an_export_is_not_taken_for_one_report(service, pasted, cause):
    page = service.client.post("/", data={"report": pasted})
    assert page.status_code == 400 and cause in page.text
