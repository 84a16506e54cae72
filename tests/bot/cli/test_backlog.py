import json

from tests.bot.cli.test_digest import history, knownfix

__all__ = ["history", "knownfix"]


def test_backlog(knownfix, history):
    assert "1 of 2 old open issues" in knownfix("backlog", "--days", "0").stdout
    assert (
        json.loads(knownfix("backlog", "--days", "0", "--json").stdout)["command"] == "/knownfix duplicate #1"
    )
