"""
Results in words, and the status comment.

The words claim no more than a run shows: a script that passes is never called fixed. All that a runner says
is set as text.
"""

import re
from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from packaging.version import Version

from classifier.environment import gpu_architecture
from classifier.facts import Language
from classifier.text.secrets import shortened
from knowledge.quoting import code, fenced, plain
from worker.repro.executor import find_change
from worker.repro.logs import log_tail
from worker.repro.messages import MAX_RUNS, Order, Platform, Progress, Run
from worker.repro.orders import CPU_ONLY, VENDORS

if TYPE_CHECKING:  # `knownfix repro` should start without the database
    from worker.repro.tickets import Ticket

LOG_LINES, LOG_CHARACTERS = 40, 3000
SCRIPT_CHARACTERS = 10_000

ELSEWHERE = "not on the reporter's platform"
_PLATFORM_NOTE = {
    "en": "This was not the reporter's platform ({}), so the script may still fail there.",
    "zh": "本次运行的平台与提问者的不同（{}），因此脚本在提问者的平台上仍可能出错。",
}

_INSTEAD = {"en": "{ours} instead of {theirs}", "zh": "本次为 {ours}，报告中为 {theirs}"}
_BETWEEN = {"en": ", ", "zh": "；"}


def render_queued(ticket: "Ticket") -> str:
    return _comment(ticket, f"queued** for a {runner_for(ticket.order)}.")


def render_failure(ticket: "Ticket", reason: str) -> str:
    return _comment(ticket, f"no result.** {reason}")


def render_progress(ticket: "Ticket", progress: Progress) -> str:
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


def by_release(runs: Iterable[Run]) -> list[Run]:
    return sorted(runs, key=lambda run: Version(run.release or "0"))


def runner_for(order: Order) -> str:
    kind = "" if order.gpu == "any" else f" of the kind `{order.gpu}`"
    return f"runner with a GPU{kind}" if order.gpu else "runner"


def outcome(
    run: Run, order: Order | None, as_text: Callable[[str], str] = str, as_code: Callable[[str], str] = str
) -> str:
    """One run's verdict in words. `as_text` and `as_code` make safe what a runner or a script wrote."""
    words = {
        "reproduced": "Reproduced",
        "different_error": "Failed with a different error" if order and order.reported else "Failed",
        "passed": "Exited normally, but printed" if run.error else "Ran without error",
        "timed_out": f"Timed out after {order.timeout if order else 0} s",
        "no_script": "No script was found",
        "could_not_run": "Could not run",
    }[run.verdict]
    reason = f" ({as_text(run.reason)})" if run.reason else ""
    told = f"{words}{reason}: {as_code(run.error.headline)}" if run.error else f"{words}{reason}"
    if not (order and platform_differences(order, [run])):
        return told
    return f"{told}; {ELSEWHERE}" if run.error else f"{told}, but {ELSEWHERE}"


def platform_differences(order: Order, runs: Iterable[Run], language: Language = "en") -> str:
    """How the runs that passed differ from the reporter's platform, as plain text. They share one host."""
    return next((differences(run, order.platform, language) for run in runs if run.verdict == "passed"), "")


def platform_note(order: Order, runs: Iterable[Run], language: Language = "en") -> str:
    """Plain text, in the reporter's language; empty where no run passed on another platform."""
    found = platform_differences(order, runs, language)
    return found and _PLATFORM_NOTE[language].format(found)


def run_environment(run: Run) -> str:
    device = f"{run.gpu}, driver {run.driver}" if run.gpu else "CPU only"
    return ", ".join((device, *(f"{name} {version}" for name, version in sorted(run.versions.items()))))


def conclusion(order: Order, result: Progress) -> str:
    """What a bisection found. It holds nothing but our own words, the package's name and version numbers."""
    change = find_change(result.runs)
    is_clean = not any(run.error for run in result.runs if run.verdict == "passed")
    ran = "ran without error" if is_clean else "exited normally"
    runs = "runs without error" if is_clean else "exits normally"
    if not change:
        if all(run.verdict == "passed" for run in result.runs):
            return f"No change found: the script {ran} on each release tried."
        return "No change found: a bisection needs one release that fails and one that runs without error."
    old, new = (f"{order.package} {release}" for release in (change.before, change.after))
    on_old, on_new = (runs, "fails") if change.broke else ("fails", runs)
    found = f"The script {on_old} on {old} and {on_new} on {new}."
    if not result.exhausted:
        return f"{found} Releases between them were left untried; a bisection makes at most {MAX_RUNS} runs."
    releases = sorted(Version(run.release) for run in result.runs if run.release)
    if skipped := [str(release) for release in releases if change.before < release < change.after]:
        return f"{found} The change may also lie in what had to be skipped: {', '.join(skipped)}."
    return f"{found} No release between them has a wheel for the runner's Python."


def differences(run: Run, theirs: Platform, language: Language = "en") -> str:
    """How the run's platform, Linux with at most an NVIDIA GPU, is known to differ from the reporter's."""
    pairs = [("Linux", theirs.system), (run.cpu_arch, theirs.cpu_arch)]
    if not (run.gpu and _is_same_gpu(run.gpu, theirs)):
        pairs.append((run.gpu or CPU_ONLY, theirs.device))
    return _BETWEEN[language].join(
        _INSTEAD[language].format(ours=ours[:60], theirs=other[:60])
        for ours, other in pairs
        if ours and other and ours != other
    )


def _comment(ticket: "Ticket", status: str, *parts: str) -> str:
    script = ticket.order.script
    shown = script.text[:SCRIPT_CHARACTERS] + "\n…" * (len(script.text) > SCRIPT_CHARACTERS)
    folded = _folded("The script", fenced(shown, script.language))
    title = "Bisection" if ticket.order.bisect else "Reproducer"
    return "\n\n".join(filter(None, (f"**{title}: {status}", *parts, folded)))


def _table(order: Order, runs: list[Run]) -> str:
    rows = [
        f"| {_release(order, run)} | {outcome(run, order, _cell_text, _cell_code)} "
        f"| {plain(run_environment(run)[:250]) if run.versions else ''} |"
        for run in runs
    ]
    heading = f"| {plain(order.package or '')} | Result | Ran on |"
    return "\n".join((heading, "|---|---|---|", *rows)) if rows else ""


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
    end = log_tail(run.output.rstrip(), run.error, lines=LOG_LINES, characters=LOG_CHARACTERS)
    return _folded(f"End of the log, {run.release}", fenced(end, "text"))


def _folded(summary: str, block: str) -> str:
    return f"<details><summary>{summary}</summary>\n\n{block}\n\n</details>"


def _is_same_gpu(ours: str, theirs: Platform) -> bool:
    """An `A100` is an `NVIDIA A100-SXM4-40GB`."""
    if theirs.vendor != "nvidia" or not theirs.device:
        return False
    if theirs.device == VENDORS["nvidia"]:
        return True
    return _model(ours) == _model(theirs.device)


def _model(name: str) -> tuple[str | None, list[str]]:
    return gpu_architecture(name), re.findall(r"\d+", name)[:1]
