"""The list of commands. Each imports what it needs only when it runs, so that all start quickly."""

import sys
from io import TextIOWrapper
from typing import cast

import typer

from bot.cli import service, upkeep
from bot.cli.backlog import backlog
from bot.cli.backtest import backtest
from bot.cli.digest import digest
from bot.cli.fixes import fixes
from bot.cli.importing import import_history
from bot.cli.inspect import inspect
from bot.cli.repro import repro
from bot.cli.runner import runner
from bot.cli.sync import sync
from bot.cli.triage import triage

app = typer.Typer(
    help="Answers ML framework issues that were answered before.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(inspect)
app.command("import")(import_history)
app.command()(triage)
app.command()(sync)
app.command()(digest)
app.command()(backlog)
app.command()(backtest)
app.command()(repro)
app.add_typer(fixes, name="fixes")
for command in (service.serve, service.worker, service.beat, runner):
    app.command(rich_help_panel="Processes")(command)
for chore in (upkeep.doctor, upkeep.sign_in, upkeep.migrate, upkeep.backup, upkeep.forget):
    app.command(rich_help_panel="Upkeep")(chore)


def main() -> None:
    # Windows gives a redirected output a code page, which holds few of the characters in reports.
    cast(TextIOWrapper, sys.stdout).reconfigure(encoding="utf-8", errors="replace")
    try:
        app()
    except Exception as error:
        from bot.cli.explaining import explain

        if not (explanation := explain(error)):
            raise
        sys.exit(f"knownfix: {explanation}")
