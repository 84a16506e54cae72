from datetime import UTC, datetime

import pytest

from knowledge.threads.resolution import resolve
from knowledge.threads.team import Team
from tests.threads.building import HOME, comment, thread

SETTING = "Set `NCCL_P2P_DISABLE=1` before you start."
CODE = "Try this:\n```\npip install project-repair\n```"
WORKED = "ann: That fixed it, thanks!"


def hour(number):
    return datetime(2026, 3, 2, number, tzinfo=UTC)


def test_a_strangers_code_goes_to_maintainers_without_its_text():
    resolution = resolve(thread(f"sam: {CODE}", WORKED))
    assert (resolution.comment_index, resolution.quotable, resolution.proposed) == (0, False, True)
    assert resolution.excerpt == "" and "not plainly harmless" in resolution.why


def test_so_does_the_reporters_own():
    assert not resolve(thread("ann: Solved it by running `npx repair`.")).quotable


def test_code_past_the_end_of_the_excerpt_counts():
    padding = "\n\n".join(["The cache is kept for each process, and it is read again at the start."] * 20)
    assert resolve(thread(f"sam: {SETTING}\n\n{padding}", WORKED)).quotable
    assert not resolve(thread(f"sam: {SETTING}\n\n{padding}\n\n`npx repair`", WORKED)).quotable


def test_the_teams_code_is_quoted_whatever_role_it_shows():
    assert resolve(thread(f"max: {CODE}", WORKED)).quotable
    assert resolve(thread(f"sam: {CODE}", WORKED, closer="sam")).quotable
    assert resolve(thread(f"sam: {CODE}", WORKED), Team(frozenset({"sam"}))).quotable


@pytest.mark.parametrize(
    "replies",
    [
        [WORKED, "max: Yes, that is the right fix."],
        ["max: That's the recommended workaround."],
        [WORKED, "max: I can confirm that this works."],
        [WORKED, "tom: Same here.", "max: @sam is right."],
        [WORKED, "tom: Same here.", "max: > " + CODE.replace("\n", "\n> ") + "\n\nThis is the fix."],
        [WORKED, "tom: Same here.", f"max: {HOME}/issues/40#issuecomment-100 is the fix."],
    ],
)
def test_the_team_can_endorse_a_strangers_code(replies):
    assert resolve(thread(f"sam: {CODE}", *replies)).quotable


@pytest.mark.parametrize(
    "replies",
    [
        ["max: Glad that it works, closing."],
        ["max: Thanks for the workaround."],
        ["max: As I said, do not run that."],
        ["max: That is the fix, but I have not looked at that package."],
        ["max: Is that the right fix?"],
        ["max: Restarting the job is the fix."],
        ["max: This is the fix.\n```\nproject reshard\n```"],
        ["max: > Try this:\n\nThis is the fix."],
        ["ann: Should I upgrade as well?", "max: That is the right way."],
        ["tom: Yes, that is the right fix."],
        ["tom: Or downgrade numpy.", "max: That is the right fix."],
        ["tom: Or downgrade numpy.", "max: @tom is right."],
    ],
)
def test_anything_less_is_no_endorsement(replies):
    resolution = resolve(thread(f"sam: {CODE}", WORKED, *replies))
    assert not (resolution and "repair" in resolution.excerpt)


@pytest.mark.parametrize(
    ("edit", "holds"),
    [
        ({"updated_at": hour(1)}, True),
        ({"updated_at": hour(2)}, True),
        ({"updated_at": hour(4)}, False),
        ({"edited": True}, False),
    ],
)
@pytest.mark.parametrize(("advice", "reply"), [(SETTING, WORKED), (CODE, "max: That is the right fix.")])
def test_an_edit_after_a_confirmation_voids_it(edit, holds, advice, reply):
    issue = thread(comment(f"sam: {advice}", created_at=hour(1), **edit), comment(reply, created_at=hour(3)))
    resolution = resolve(issue)
    assert bool(resolution and resolution.quotable) == holds


def test_the_team_may_correct_its_own_answer():
    corrected = comment(f"max: {CODE}", created_at=hour(1), updated_at=hour(4))
    assert resolve(thread(corrected, comment(WORKED, created_at=hour(3)))).quotable


def test_a_hidden_comment_solves_nothing_and_keeps_its_place():
    hidden = comment(f"sam: {SETTING}", hidden=True)
    assert resolve(thread(hidden, WORKED)) is None
    assert resolve(thread(hidden, f"max: {SETTING}", WORKED)).comment_index == 1


@pytest.mark.parametrize(
    "spam",
    [
        thread(f"sam: {SETTING}", WORKED, lock_reason="spam"),
        thread(f"sam: {SETTING}", WORKED, labels=("Spam",)),
        thread(f"sam: {SETTING}", WORKED, "max: Closing as spam.", state_reason="not_planned"),
    ],
)
def test_a_thread_that_was_closed_as_spam_solves_nothing(spam):
    assert resolve(spam) is None


def test_a_stranger_cannot_declare_a_thread_spam():
    assert resolve(thread(f"max: {SETTING}", WORKED, "sam: This is spam.")).quotable
