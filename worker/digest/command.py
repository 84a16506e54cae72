"""`/knownfix digest`"""

from knowledge.reports.digest import collect_digest
from knowledge.reports.digest_contents import week_until
from knowledge.reports.digest_text import digest_markdown
from knowledge.storage.columns import now
from worker.commands.request import Request


def digest(request: Request) -> str:
    history = request.context.library.history(request.repository)
    return digest_markdown(collect_digest(history, week_until(now(), request.settings.digest)))
