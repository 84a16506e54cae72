import pytest

from knowledge.quoting import fenced, quote
from knowledge.quoting.spans import quiet_link
from tests.knowledge.quoting.rendering import ACTED_ON, render

HOME = "https://github.com/example/project"


def shown(markdown):
    return render(quote(markdown, HOME))


@pytest.mark.parametrize("text", ["ask @octocat", "\\@octocat", "&#64;octocat", "fixes #12", "see GH-12"])
def test_the_judge_sees_what_github_would_act_on(text):
    assert ACTED_ON.search(render(text).live_text)
    assert not ACTED_ON.search(shown(text).live_text)
    assert shown(text).text == render(text).text


@pytest.mark.parametrize("reference", ["#12", f"{HOME}/issues/12", f"[that one]({HOME}/issues/12)"])
def test_an_issue_is_linked_without_a_back_link(reference):
    assert shown(f"Closes {reference}").links == ["https://redirect.github.com/example/project/issues/12"]


@pytest.mark.parametrize("url", ["https://pytorch.org/docs/stable/amp.html", f"{HOME}/blob/main/README.md"])
def test_known_documentation_stays_a_link(url):
    assert shown(f"See [the guide]({url}) or {url}.").links == [url, url]


@pytest.mark.parametrize(
    "url",
    [
        "https://unknown.example/fix.zip",
        "https://pytorch.org.unknown.example/",
        "https://pytorch.org@unknown.example/",
        "https://discuss.pytorch.org/t/1",
        "https://huggingface.co/docs/../someone/model",
        "https://github.com/someone/project/releases",
        f"{HOME}/files/1/fix.zip",
        f"{HOME}/blob/0123abcd/install.sh",
        f"{HOME}/blob/main/../../../../someone/project",
    ],
)
def test_any_other_address_is_shown_but_not_linked(url):
    rendered = shown(f"Get [the fix]({url})")
    assert rendered.links == []
    assert url in rendered.text


def test_an_enterprise_thread_is_not_linked_since_that_would_leave_a_back_link():
    assert render(quote("See #12", "https://git.example/team/project")).links == []
    assert quiet_link("https://git.example/a b(c)") == "https://git.example/a%20b%28c%29"


def test_images_and_hidden_text_go():
    rendered = shown('Do ![x](https://a.example/x.png)<img src="x">this<!-- knownfix:answer -->.')
    assert rendered.text == "Do this.\n"


def test_placeholders_and_dunders_stay():
    text = "pip install <name> and edit __init__.py"
    assert shown(text).text.strip() == text


def test_lists_keep_their_numbers_and_their_code():
    source = "2. Stop it\n3. Run:\n   ```sh\n   make clean\n     make\n   ```"
    assert quote(source, HOME) == "2. Stop it\n3. Run:\n\n   ```sh\n   make clean\n     make\n   ```"


def test_a_table_becomes_code():
    assert shown("| GPU | Use |\n|-|-|\n| A100 | @me |").blocks == ["GPU | Use\nA100 | @me\n"]


def test_a_path_at_the_start_of_a_code_line_is_intact():
    assert render(fenced("/configure --prefix=/opt\nmake")).blocks == ["/configure --prefix=/opt\nmake\n"]


def test_a_diagram_is_shown_as_its_source():
    assert fenced("graph TD", "mermaid") == "```\ngraph TD\n```"


def test_secrets_are_masked():
    token = "hf_" + "aB3d" * 9
    assert token not in quote(f"Use {token}\n\n```\nlogin {token}\n```", HOME)
