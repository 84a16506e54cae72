"""Results in words that claim no more than a run shows: a script that passes is never called fixed."""

from collections.abc import Callable, Iterable

from packaging.version import Version

from classifier.facts import Language
from worker.repro.bisecting import find_change
from worker.repro.messages import MAX_RUNS, Order, Progress, Run
from worker.repro.platforms import differences

ELSEWHERE = "not on the reporter's platform"
_PLATFORM_NOTE = {
    "en": "This was not the reporter's platform ({}), so the script may still fail there.",
    "zh": "本次运行的平台与提问者的不同（{}），因此脚本在提问者的平台上仍可能出错。",
}


def by_release(runs: Iterable[Run]) -> list[Run]:
    return sorted(runs, key=lambda run: Version(run.release or "0"))


def runner_for(order: Order) -> str:
    kind = "" if order.gpu == "any" else f" of the kind `{order.gpu}`"
    return f"runner with a GPU{kind}" if order.gpu else "runner"


def outcome(
    run: Run, order: Order | None, as_text: Callable[[str], str] = str, as_code: Callable[[str], str] = str
) -> str:
    """The two functions make safe whatever a runner or a script wrote."""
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
    if not (order and elsewhere(order, [run])):
        return told
    return f"{told}; {ELSEWHERE}" if run.error else f"{told}, but {ELSEWHERE}"


def elsewhere(order: Order, runs: Iterable[Run], language: Language = "en") -> str:
    """How the runs that passed differ from the reporter's platform, as plain text. They share one host."""
    return next((differences(run, order.platform, language) for run in runs if run.verdict == "passed"), "")


def platform_note(order: Order, runs: Iterable[Run], language: Language = "en") -> str:
    """Plain text, in the reporter's language; empty where no run passed on another platform."""
    found = elsewhere(order, runs, language)
    return found and _PLATFORM_NOTE[language].format(found)


def setting(run: Run) -> str:
    device = f"{run.gpu}, driver {run.driver}" if run.gpu else "CPU only"
    return ", ".join((device, *(f"{name} {version}" for name, version in sorted(run.versions.items()))))


def conclusion(order: Order, result: Progress) -> str:
    """Of a bisection. It holds nothing but our own words, the package's name and version numbers."""
    change = find_change(result.runs)
    is_clean = not any(run.error for run in result.runs if run.verdict == "passed")
    ran, runs = (
        ("ran without error", "runs without error") if is_clean else ("exited normally", "exits normally")
    )
    if not change:
        if all(run.verdict == "passed" for run in result.runs):
            return f"No change found: the script {ran} on each release tried."
        return "No change found: a bisection needs one release that fails and one that runs without error."
    old, new = (f"{order.package} {release}" for release in (change.before, change.after))
    found = (
        f"The script {runs} on {old} and fails on {new}."
        if change.broke
        else f"The script fails on {old} and {runs} on {new}."
    )
    if not result.exhausted:
        return f"{found} Releases between them were left untried; a bisection makes at most {MAX_RUNS} runs."
    releases = sorted(Version(run.release) for run in result.runs if run.release)
    if skipped := [str(release) for release in releases if change.before < release < change.after]:
        return f"{found} The change may also lie in what had to be skipped: {', '.join(skipped)}."
    return f"{found} No release between them has a wheel for the runner's Python."
