from knowledge.triage.same_problem import Sign, same_problem
from tests.knowledge.triage.project import SHARD_AGAIN, thread
from tests.support.reports import DOUBLE, SHARDS, traceback

MESSAGE = SHARDS.partition(": ")[2]
FRAMES = "".join(
    f'  File "/lib/site-packages/widget/{name}.py", line 7, in {name}\n    step()\n'
    for name in ("resume", "layout", "shards")
)
PASTE = f"```\nTraceback (most recent call last):\n{FRAMES}{SHARDS}\n```"


def likeness(project, *report):
    return same_problem(project.triage(*report).similar[0])


def test_a_retold_error_proves_less_than_the_same_paste(project):
    project.store(thread(1, "Resuming a run fails", PASTE, state="open"))
    pasted = likeness(project, "Resuming a run fails", f"It stops.\n{PASTE}")
    retold = likeness(project, "Resuming a run fails", f"It stops because the {MESSAGE}, I think.")
    assert Sign.FULL_MESSAGE in retold.signs
    assert Sign.SAME_FRAMES in pasted.signs and Sign.SAME_FRAMES not in retold.signs
    assert retold.chance < pasted.chance


def test_reports_of_different_errors_are_not_the_same_problem(project):
    project.store(thread(1, SHARD_AGAIN[0], traceback(DOUBLE), state="open"))
    found = likeness(project, *SHARD_AGAIN)
    assert found.chance < 0.01 and found.doubt == "the errors differ"
