"""The kinds of job. `worker.handlers` says what runs each; this module is all that is needed to queue one."""

from datetime import timedelta

from sqlalchemy import Connection

from classifier.issue import Issue
from knowledge.storage.jobs import JobKind, enqueue, retry_parked
from knowledge.storage.studies import StudyKind

DELIVERY = JobKind("delivery", "live")
TRIAGE = JobKind("triage", "live")
COMMAND = JobKind("command", "live")
ACTION = JobKind("action", "live")
REPRO = JobKind("repro", "live")
RECONCILE = JobKind("reconcile", "slow")
SYNC = JobKind("sync", "slow")
INDEX = JobKind("index", "slow")
TRAIN = JobKind("train", "slow")
FEEDBACK = JobKind("feedback", "slow")
DIGEST = JobKind("digest", "slow")
STUDY = JobKind("study", "slow")
PRUNE = JobKind("prune", "slow")


def request_job(
    connection: Connection, kind: JobKind, repository_id: int | None = None, delay: timedelta = timedelta()
) -> None:
    """Have the one job of this kind, for this repository or for the whole service, run (again)."""
    enqueue(connection, kind, repository_id or "all", repository_id=repository_id, delay=delay, again=True)


def request_study(connection: Connection, repository_id: int, kind: StudyKind) -> None:
    """The service's job, not the repository's, so that it also runs where the App is not installed."""
    payload = {"repository": repository_id, "kind": kind}
    name = study_name(repository_id, kind)
    retry_parked(connection, f"{STUDY.name}:{name}")  # a person asks, and should not wait out its rest
    enqueue(connection, STUDY, name, payload, lane=STUDY.name, again=True)


def study_name(repository_id: int, kind: StudyKind) -> str:
    return f"{kind}:{repository_id}"


def request_triage(connection: Connection, repository_id: int, issue: Issue) -> None:
    enqueue(
        connection,
        TRIAGE,
        f"{repository_id}:{issue.number}",
        {"number": issue.number},
        repository_id=repository_id,
        lane=author_lane(issue),
        again=True,
    )


def author_lane(issue: Issue) -> str:
    """One author's issues are decided one at a time: a flood holds a single thread, and can be counted."""
    return f"author:{issue.author}"
