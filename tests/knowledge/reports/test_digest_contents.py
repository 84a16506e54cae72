from datetime import UTC, date, datetime, timedelta

from hypothesis import given
from hypothesis import strategies as st

from knowledge.reports.digest_contents import last_due_week, week_of
from knowledge.settings import DigestSettings

settings = st.builds(
    DigestSettings,
    day=st.sampled_from(["monday", "thursday", "sunday"]),
    hour=st.integers(0, 23),
    timezone=st.sampled_from(["UTC", "Asia/Shanghai", "America/Los_Angeles", "Pacific/Kiritimati"]),
)
moments = st.integers(0, 2 * 365 * 24).map(
    lambda hours: datetime(2025, 1, 1, tzinfo=UTC) + timedelta(hours=hours)
)


def test_the_hour_is_local():
    shanghai = DigestSettings(day="friday", hour=9, timezone="Asia/Shanghai")
    due = datetime(2026, 3, 6, 1, tzinfo=UTC)
    assert last_due_week(due, shanghai).last_day == date(2026, 3, 5)
    assert last_due_week(due - timedelta(seconds=1), shanghai).last_day == date(2026, 2, 26)


def test_the_hour_follows_summer_time():
    berlin = DigestSettings(timezone="Europe/Berlin")
    assert [week_of(date(2026, 3, day), berlin).due.astimezone(UTC).hour for day in (16, 23)] == [8, 7]


def test_another_day_of_the_same_calendar_week_has_the_same_name():
    sunday = datetime(2027, 1, 10, 23, tzinfo=UTC)
    assert {last_due_week(sunday, DigestSettings(day=day)).name for day in ("monday", "friday")} == {
        "2026-W53"
    }


@given(moments, settings)
def test_weeks_follow_each_other_without_a_gap(moment, settings):
    week = last_due_week(moment, settings)
    assert week.end <= week.due <= moment < week.earlier(-1).due
    assert week.earlier(1).end == week.start
    assert week.earlier(1).name != week.name
