"""`/knownfix triage` and `/knownfix similar`"""

from knowledge.comment.rendering import render_similar
from knowledge.quoting import plain
from knowledge.triage import triage as decide
from worker.answering import answer
from worker.commands.request import Request, command_comment


def triage(request: Request) -> str | None:
    decision = answer(request.context, request.repository, request.number, command_comment(request.comment))
    if decision and decision.intended == "commented":
        return None
    reasons = " ".join(map(plain, decision.reasons)) if decision else ""
    return f"I have no answer to offer. {reasons}".strip()


def similar(request: Request) -> str:
    history = request.context.library.history(request.repository)
    result = decide(request.issue.to_issue(), history, request.settings, asked=True)
    return render_similar(result.similar, result.report.language)
