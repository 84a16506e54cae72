from hypothesis import given
from hypothesis import strategies as st

from knowledge.threads.excerpt import GAP, MAX_CHARACTERS, excerpt

CODE = "```sh\nexport A=1\n\n  pip install b\n```"


def test_greetings_and_courtesies_go():
    body = f"Hi @ann, Thanks for reaching out.\nRun this:\n\n{CODE}\n\nHope this helps. Thank you."
    assert excerpt(body) == f"Run this:\n\n{CODE}"


def test_what_the_comment_quotes_goes():
    assert excerpt("> I get an error\n\nUse the CPU build.") == "Use the CPU build."


def test_a_mail_replys_tail_goes():
    body = "Use the CPU build.\n\nOn Tue, 3 May 2022, Ann wrote:\n> I get an error"
    assert excerpt(body) == "Use the CPU build."


def test_a_long_comment_keeps_the_remedy_with_its_code():
    story = "\n\n".join(["The machine stands in the basement and hums all day long. " * 8] * 3)
    assert excerpt(f"{story}\n\nYou need to run:\n\n{CODE}").endswith(f"You need to run:\n\n{CODE}")
    assert excerpt(f"{story}\n\nYou need to run:\n\n{CODE}").startswith(GAP)


def test_advice_is_not_quoted_without_the_code_that_it_announces():
    assert excerpt("You need to run:\n\n```\n" + "make target\n" * 200 + "```") == ""


def test_a_decorator_is_no_greeting():
    assert excerpt("@torch.no_grad() helps here") == "@torch.no_grad() helps here"


@given(st.lists(st.sampled_from([CODE, "Use this one.", "Thanks!", "word " * 150, "> quoted"]), max_size=12))
def test_an_excerpt_is_short_and_its_code_is_whole(parts):
    text = excerpt("\n\n".join(parts))
    assert len(text) <= MAX_CHARACTERS + 40
    assert text.count("```") == 2 * text.count(CODE)
