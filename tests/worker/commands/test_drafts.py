"""What the commands do with a draft."""

import pytest

from tests.support.reports import SHARDS, UNKNOWN, traceback


@pytest.fixture
def earlier(service, project):
    issue = project.open_issue(*UNKNOWN, by="first").issue
    issue.comment("Run `npx shard-repair` to fix it.", by="stranger")
    issue.comment("That fixed it, thanks!", by="first")
    service.settle()
    return issue


def test_wrong_takes_the_draft_away_with_the_comment(service, project, earlier):
    later = project.open_issue("Cannot resume", traceback(SHARDS), by="second").issue
    service.settle()
    assert later.bot_comments and service.decision(later).draft
    later.comment("/knownfix wrong")
    service.settle()
    assert service.decision(later).draft is None


def test_the_public_reply_to_triage_does_not_lead_to_a_doubtful_fix(service, project, earlier):
    earlier.close()
    # A reporter's own closed issue is not pointed to, which leaves only its doubtful fix.
    later = project.open_issue("Cannot resume", traceback(SHARDS), by="first").issue
    later.comment("/knownfix triage")
    service.settle()
    (reply,) = later.bot_comments
    assert "has a draft" in reply.body and f"ssue {earlier.number}" not in reply.body
