"""`knownfix triage`"""

import sys
from typing import TYPE_CHECKING, Annotated

from bot.cli.terminal import REPO_OPTION, AsJson, File, print_json, show_progress, stored_repository

if TYPE_CHECKING:
    from knowledge.decision import Triage

LONG_RUN = 50


def triage(file: File, repo: Annotated[str | None, REPO_OPTION] = None, as_json: AsJson = False) -> None:
    """Decide what to say about reports. Stores and posts nothing."""
    from classifier.issue_files import read_issues
    from knowledge.settings import Settings, settings_of
    from knowledge.triage import triage as decide

    issues = read_issues(file)
    history, settings = None, Settings()
    with show_progress() as progress:
        if repo:
            from knowledge.docs.index import index_docs
            from knowledge.search.indexing import index_pending
            from worker.context import Context

            context = Context()
            repository = stored_repository(context, repo)
            # After a change of embedder, the index would be nearly empty.
            index_pending(context.engine, repository.id, context.embedder, progress=progress)
            index_docs(context.engine, repository.id, context.embedder, progress=progress)
            history, settings = context.library.history(repository), settings_of(repository)
        for done, issue in enumerate(issues, 1):
            decision = decide(issue, history, settings)
            if as_json:
                print_json({"number": issue.number} | _as_json(decision))
            else:
                from bot.cli.display import show_triage

                show_triage(issue, decision)
            # On a terminal the results themselves show the progress.
            if len(issues) > LONG_RUN and not sys.stdout.isatty():
                progress("Triaging", done, len(issues))


def _as_json(decision: "Triage") -> dict[str, object]:
    return {
        "similar": [
            {"number": match.number, "score": match.score, "title": match.title, "url": match.url}
            | ({"repository": match.repository} if match.repository else {})
            for match in decision.similar
        ],
        "fixes": [{"id": fix.id, "advice": fix.advice, "source": fix.source} for fix in decision.fixes],
        "labels": decision.labels,
        "label_scores": dict(decision.label_scores),
        "comment": decision.comment,
        "reasons": decision.reasons,
        "notes": decision.notes,
    }
