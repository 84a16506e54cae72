"""Histories for the tests of triage."""

from dataclasses import replace
from datetime import UTC, datetime
from itertools import count

from classifier.issue import Comment, Issue
from knowledge.learning import learn
from knowledge.settings import parse_settings
from knowledge.storage.issues import save_issues
from knowledge.storage.lessons import Lesson, save_lesson
from knowledge.storage.repositories import ensure_by_name, get_repository
from knowledge.triage.decide import decide
from tests.support.reports import SHARDS, traceback

_COMMENT_IDS = count(1000)


def day(number):
    return datetime(2025, 1, number, tzinfo=UTC)


def maintainer(body, **more):
    return Comment(body, "maintainer", "MEMBER", id=next(_COMMENT_IDS), **more)


def reporter(body, **more):
    return Comment(body, "reporter", "NONE", id=next(_COMMENT_IDS), **more)


def stranger(body, login="stranger"):
    return Comment(body, login, "NONE", id=next(_COMMENT_IDS))


def thread(number, title, body, *comments, state="closed", **more):
    return Issue(
        title, body, number, author="reporter", association="NONE", state=state, comments=comments, **more
    )


class Project:
    """A repository in the real database, read by the real model."""

    def __init__(self, engine, library, name):
        self.engine, self.library = engine, library
        with engine.begin() as connection:
            self.repository = ensure_by_name(connection, name)

    def store(self, *threads):
        threads = [replace(t, url=f"{self.repository.url}/issues/{t.number}") for t in threads]
        with self.engine.begin() as connection:
            save_issues(connection, self.repository.id, threads)
        learn(self.engine, self.repository.id, self.library.embedder)

    def teach(self, *lesson, **more):
        with self.engine.begin() as connection:
            save_lesson(connection, self.repository.id, Lesson(*lesson, **more))

    @property
    def history(self):
        with self.engine.connect() as connection:
            return self.library.history(get_repository(connection, self.repository.id))

    def triage(self, title, body="", *, settings="", asked=False, moment=None, **more):
        issue = Issue(title, body, **{"number": 90, "author": "newcomer", "association": "NONE"} | more)
        return decide(issue, self.history.as_of(moment), parse_settings(settings), asked=asked)


# No catalogue entry knows this error.
SHARD_REPORT = ("Resuming a run fails", "Resuming from a checkpoint ends in\n" + traceback(SHARDS))
SHARD_AGAIN = ("Cannot continue training", "When I load last night's state I get\n" + traceback(SHARDS))
SHARD_FIX = "Run `widget reshard --stage-count 4` on the checkpoint before you resume."


def shard_thread(number, *comments, **more):
    return thread(number, *SHARD_REPORT, *comments, **more)


def solved_shard_thread(number, fix=SHARD_FIX, **more):
    return shard_thread(number, maintainer(fix), reporter("That fixed it, thanks!"), **more)


def listed(decision):
    return [candidate.earlier for candidate in decision.offered if candidate.kind == "pointer"]


def vetoes(decision):
    return {candidate.veto for candidate in decision.candidates}


def ids(decision):
    return [fix.id for fix in decision.fixes]
