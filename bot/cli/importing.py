"""`knownfix import`"""

from pathlib import Path
from typing import Annotated

import typer

from bot.cli.terminal import RepoOption, show_progress, stored_repository


def import_history(
    repo: RepoOption,
    file: Annotated[
        str | None, typer.Argument(help="Issues as JSON or JSON Lines; - is standard input.")
    ] = None,
    docs: Annotated[
        Path | None,
        typer.Option(exists=True, file_okay=False, help="A checkout with the README, FAQ and docs."),
    ] = None,
) -> None:
    """Store a repository's history, index it and train on it. Without FILE, does so for what is stored."""
    from classifier.issue_files import read_issues
    from knowledge.learning import learn
    from knowledge.storage.exports import merge_export
    from knowledge.storage.issues import count_issues
    from knowledge.storage.repositories import ensure_by_name
    from worker.context import Context

    issues = read_issues(file, as_history=True) if file else []
    context = Context()
    if file is None and docs is None:
        stored_repository(context, repo)
    with context.engine.begin() as connection:
        repository = ensure_by_name(connection, repo)
        merged = merge_export(connection, repository, issues)
        stored = count_issues(connection, repository.id)
    if docs:
        from knowledge.docs.index import import_docs

        print(f"Read {import_docs(context.engine, repository, docs):,} pages of docs.")
    with show_progress() as progress:
        learn(context.engine, repository.id, context.embedder, progress)
    if file:
        read = f"Read {len(issues):,} issues, {merged.changed:,} new or changed."
        print(f"{read} {repository.name} has {stored:,}.")
    if merged.outdated:
        print(f"Left out {merged.outdated:,}: the stored history is newer than the file.")
