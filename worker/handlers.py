"""What runs each kind of job."""

from collections.abc import Callable
from datetime import timedelta

from knowledge.storage.jobs import Job
from knowledge.storage.removals import RETRACT
from worker import kinds, learning, schedule
from worker.actions.performing import perform_action
from worker.answering import triage_issue
from worker.commands.running import run_commands
from worker.context import Context
from worker.digest.jobs import send_digest
from worker.events.routing import handle_delivery
from worker.feedback import poll_feedback
from worker.repro.following import follow_reproducer
from worker.retracting import retract
from worker.studies import make_study
from worker.sync.jobs import sync_repository
from worker.sync.reconcile import reconcile

# A handler returns None when it is done, or when to run it again. It may be run twice.
HANDLERS: dict[str, Callable[[Context, Job], timedelta | None]] = {
    kinds.DELIVERY.name: handle_delivery,
    kinds.TRIAGE.name: triage_issue,
    kinds.COMMAND.name: run_commands,
    kinds.ACTION.name: perform_action,
    RETRACT.name: retract,
    kinds.REPRO.name: follow_reproducer,
    kinds.RECONCILE.name: reconcile,
    kinds.SYNC.name: sync_repository,
    kinds.INDEX.name: learning.index,
    kinds.TRAIN.name: learning.train,
    kinds.FEEDBACK.name: poll_feedback,
    kinds.DIGEST.name: send_digest,
    kinds.STUDY.name: make_study,
    kinds.PRUNE.name: schedule.prune,
}
