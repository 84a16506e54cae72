"""`knownfix repro`"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from bot.cli.terminal import AsJson, CommandError, File, print_json, printable

if TYPE_CHECKING:
    from worker.repro.messages import Order, Progress


def repro(
    file: File,
    as_json: AsJson = False,
    timeout: Annotated[int, typer.Option(metavar="SECONDS", min=1, max=86_400, help="For one run.")] = 300,
    python: Annotated[
        Path | None, typer.Option(exists=True, dir_okay=False, help="Another interpreter than this one.")
    ] = None,
    gpu: Annotated[
        bool | None, typer.Option("--gpu/--cpu", help="By default, a GPU if the script seems to need one.")
    ] = None,
    package: Annotated[
        str | None, typer.Option(metavar="NAME", help="Install its reported and its latest release.")
    ] = None,
    release: Annotated[
        list[str] | None, typer.Option(metavar="VERSION", help="Use this release instead; repeatable.")
    ] = None,
    bisect: Annotated[
        bool, typer.Option("--bisect", help="Find the release that broke or fixed it.")
    ] = False,
) -> None:
    """Run each report's script in the sandbox, and say whether it fails as reported."""
    from classifier.issue_files import read_issues
    from classifier.report import read_report
    from worker.repro.executor import execute
    from worker.repro.host import find_gpus, load_runner_config
    from worker.repro.messages import MAX_SCRIPT_CHARACTERS, Progress, Run, Script
    from worker.repro.orders import make_order, needs_gpu

    if (release or bisect) and not package:
        raise CommandError("--release and --bisect need --package")
    if bisect and len(release or ()) > 2:
        raise CommandError("--bisect takes at most two releases: a good one, then a bad one")
    _check_names(package, release or [])
    config = load_runner_config().model_copy(update={"python": python.absolute()} if python else {})
    if package:
        # Whoever types the command is the operator; an entry of the allow-list still has the last word.
        config = config.model_copy(update={"packages": (package, *config.packages)})
    problem = ""
    for issue in read_issues(file):
        report, order = read_report(issue), None
        if not report.script:
            result = Progress(runs=(Run(verdict="no_script"),))
        elif len(report.script) > MAX_SCRIPT_CHARACTERS:
            reason = f"the script is longer than {MAX_SCRIPT_CHARACTERS:,} characters"
            result = Progress(runs=(Run(verdict="could_not_run", reason=reason),))
        else:
            script = Script(text=report.script)
            wants_gpu = needs_gpu(script, report) if gpu is None else gpu
            device = next(iter(find_gpus()), None) if wants_gpu else None
            if gpu and not device:
                raise CommandError("--gpu: nvidia-smi finds no GPU on this host")
            order = make_order(
                script,
                report,
                timeout=timeout,
                gpu="any" if device else None,
                package=package,
                releases=release or (),
                bisect=bisect,
            )
            *_, result = execute(order, config, device)
            problem = result.problem or problem
        if as_json:
            print_json({"number": issue.number} | _as_json(order, result))
        else:
            print(printable(_as_text(issue.title, order, result)))
    if problem:
        raise CommandError(problem)


def _check_names(package: str | None, releases: list[str]) -> None:
    from pydantic import TypeAdapter, ValidationError

    from worker.repro.messages import MAX_RELEASES, Name, Release

    if len(releases) > MAX_RELEASES:
        raise CommandError(f"--release: name at most {MAX_RELEASES}")
    given = [(Name, "package's name", package or "none"), *((Release, "version", each) for each in releases)]
    for kind, expected, value in given:
        try:
            TypeAdapter(kind).validate_python(value)
        except ValidationError as error:
            raise CommandError(f"{value!r} is no {expected}") from error


def _as_json(order: "Order | None", result: "Progress") -> dict[str, object]:
    """The newest release's run, with all runs and the change found where the order asked for them."""
    from worker.repro.comment import by_release, platform_differences
    from worker.repro.executor import find_change
    from worker.repro.messages import Run

    runs = by_release(result.runs) or [Run(verdict="could_not_run", reason=result.problem)]
    shown = [
        run.model_dump()
        | {
            "error": run.error and run.error.headline,
            "other_platform": (order and platform_differences(order, [run])) or None,
        }
        for run in runs
    ]
    more: dict[str, object] = {"runs": shown} if order and order.package else {}
    if order and order.bisect:
        change = find_change(runs=result.runs)
        ends = change and {"before": str(change.before), "after": str(change.after), "broke": change.broke}
        more["change"] = ends
    return shown[-1] | more


def _as_text(title: str, order: "Order | None", result: "Progress") -> str:
    from worker.repro.comment import by_release, conclusion, outcome, platform_note, run_environment
    from worker.repro.logs import log_tail

    lines = [title]
    for run in by_release(result.runs):
        end = log_tail(run.output, run.error, lines=20, characters=3000)
        lines += [f"  | {line}" for line in end.splitlines() if not (order and order.bisect)]
        lines.append(f"  {f'{run.release}: ' if run.release else ''}{outcome(run, order)}")
        lines += [f"    {run_environment(run)}"] if run.versions else []
    if order and order.bisect and result.runs:
        lines.append(conclusion(order, result))
    if order and (note := platform_note(order, result.runs)):
        lines.append(note)
    return "\n".join(lines)
