from dataclasses import replace
from datetime import UTC, datetime, timedelta

from hypothesis import given
from hypothesis import strategies as st

from classifier.issue import ClosingChange, Comment, Issue
from knowledge.threads.past import Cutoff, as_it_stood, as_opened


def day(number):
    return datetime(2025, 1, 1, tzinfo=UTC) + timedelta(days=number)


OPENED = Issue("Crash", "It crashes", 5, author="reporter", created_at=day(1))
OUTCOME = {
    "state": "closed",
    "state_reason": "duplicate",
    "closed_at": day(20),
    "duplicate_of": 2,
    "closed_by": ClosingChange("https://github.com/example/project/pull/6"),
    "closer": "maintainer",
}
MARKED = {"labels": ("bug",), "assignees": ("maintainer",)}
ANSWER = Comment("Upgrade.", created_at=day(2))
THREAD = replace(
    OPENED,
    comments=(replace(ANSWER, upvotes=9, downvotes=1),),
    locked=True,
    lock_reason="resolved",
    updated_at=day(60),
    **OUTCOME,
    **MARKED,
)


def on(number, thread=THREAD):
    return as_it_stood(thread, Cutoff(day(number)))


def test_each_thing_is_known_from_its_time_and_reactions_and_locks_never():
    assert as_opened(THREAD) == on(2) == OPENED
    assert on(8) == replace(OPENED, comments=(ANSWER,))
    assert on(9) == on(20) == replace(OPENED, comments=(ANSWER,), **MARKED)
    assert on(100) == replace(OPENED, comments=(ANSWER,), **MARKED, **OUTCOME)


def test_closing_settles_a_thread():
    assert on(4, replace(THREAD, closed_at=day(3))).labels == ("bug",)


def test_an_edited_comment_waits_for_its_edit():
    thread = replace(OPENED, comments=(replace(ANSWER, updated_at=day(30)),))
    assert (on(29, thread), on(31, thread)) == (OPENED, thread)


def test_what_has_no_date_waits_until_the_thread_has_settled():
    thread = replace(OPENED, comments=(Comment("Upgrade."),), state="closed")
    assert (on(8, thread), on(9, thread)) == (OPENED, thread)


def test_a_reopening_has_no_date_and_is_not_known():
    assert on(100, replace(OPENED, state_reason="reopened")) == OPENED


def test_numbers_give_the_order_where_dates_are_equal_or_missing():
    assert [Cutoff(day(1), number).was_opened(OPENED) for number in (None, 5, 6)] == [False, False, True]
    assert not Cutoff(day(0), 6).was_opened(OPENED)
    assert [Cutoff(None, number).was_opened(OPENED) for number in (5, 6)] == [False, True]


@given(st.integers(2, 40), st.integers(0, 40))
def test_nothing_that_happens_later_changes_the_past(today, wait):
    later = day(today + wait)
    past = replace(OPENED, comments=(ANSWER,))
    future = replace(past, comments=(ANSWER, Comment("Fixed.", created_at=later)), **OUTCOME)
    assert on(today, replace(future, closed_at=later)) == on(today, past)
