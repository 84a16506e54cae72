"""The status comment. All that a runner says is set as text."""

from classifier.text.secrets import shortened
from knowledge.quoting import code, fenced, plain
from worker.repro.bisecting import find_change
from worker.repro.logs import ending
from worker.repro.messages import Order, Progress, Run
from worker.repro.tickets import Ticket
from worker.repro.wording import by_release, conclusion, outcome, platform_note, runner_for, setting

LOG_LINES, LOG_CHARACTERS = 40, 3000
SCRIPT_CHARACTERS = 10_000


def render_queued(ticket: Ticket) -> str:
    return _comment(ticket, f"queued** for a {runner_for(ticket.order)}.")


def render_failure(ticket: Ticket, reason: str) -> str:
    return _comment(ticket, f"no result.** {reason}")


def render_progress(ticket: Ticket, progress: Progress) -> str:
    order, runs = ticket.order, by_release(progress.runs)
    table = _table(order, runs)
    note = plain(platform_note(order, runs, ticket.language))
    if not progress.done:
        return _comment(ticket, "running.**", table, note)
    if not runs:
        return render_failure(ticket, plain(progress.problem))
    summary = conclusion(order, progress) if order.bisect and not progress.problem else progress.problem
    if order.bisect and (change := find_change(progress.runs)):
        runs = [run for run in runs if run.release in (str(change.before), str(change.after))]
    logs = (_log(run) for run in runs[-4:] if run.output.strip())
    return _comment(ticket, f"done.** {plain(summary)}".strip(), table, note, _caveat(order, runs), *logs)


def _comment(ticket: Ticket, status: str, *parts: str) -> str:
    script = ticket.order.script
    shown = script.text[:SCRIPT_CHARACTERS] + "\n…" * (len(script.text) > SCRIPT_CHARACTERS)
    folded = _folded("The script", fenced(shown, script.language))
    title = "Bisection" if ticket.order.bisect else "Reproducer"
    return "\n\n".join(filter(None, (f"**{title}: {status}", *parts, folded)))


def _table(order: Order, runs: list[Run]) -> str:
    rows = [
        f"| {_release(order, run)} | {outcome(run, order, _cell_text, _cell_code)} "
        f"| {plain(setting(run)[:250]) if run.versions else ''} |"
        for run in runs
    ]
    return (
        "\n".join((f"| {plain(order.package or '')} | Result | Ran on |", "|---|---|---|", *rows))
        if rows
        else ""
    )


def _cell_text(text: str) -> str:
    """Cells are cut short, so that the table always fits a comment whole."""
    return plain(shortened(text, 120))


def _cell_code(text: str) -> str:
    return code(shortened(text, 200), in_table=True)


def _release(order: Order, run: Run) -> str:
    roles = ["reported"] * (run.release == order.reported_release) + ["latest installable"] * run.is_latest
    return plain(f"{run.release} ({', '.join(roles)})" if roles else str(run.release))


def _caveat(order: Order, runs: list[Run]) -> str:
    if order.reported or order.bisect or all(run.verdict != "passed" for run in runs):
        return ""
    return "The report names no error, so only the output can tell whether the results are right."


def _log(run: Run) -> str:
    end = ending(run.output.rstrip(), run.error, lines=LOG_LINES, characters=LOG_CHARACTERS)
    return _folded(f"End of the log, {run.release}", fenced(end, "text"))


def _folded(summary: str, block: str) -> str:
    return f"<details><summary>{summary}</summary>\n\n{block}\n\n</details>"
