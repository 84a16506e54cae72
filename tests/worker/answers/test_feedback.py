from tests.support.reports import ANSWERED
from worker.queue import kinds


def is_still_offered(service, project):
    following = project.open_issue(*ANSWERED, by="next").issue
    service.settle()
    return any(".float()" in comment.body for comment in following.bot_comments)


def test_only_the_reporters_and_the_teams_reactions_count(service, project, answered):
    answered.bot_comments[0].react("+1", by="reporter")
    answered.bot_comments[0].react("-1", by="stranger")
    service.request(kinds.FEEDBACK, project)
    card = service.scorecard(project)
    assert (card.commented, card.approved, card.rejected) == (1, 1, 0)


def test_a_maintainers_thumbs_down_retires_the_suggestion(service, project, answered):
    answered.bot_comments[0].react("-1", by="maintainer")
    service.request(kinds.FEEDBACK, project)
    assert not is_still_offered(service, project)


def test_one_reporters_thumbs_down_does_not(service, project, answered):
    answered.bot_comments[0].react("-1", by="reporter")
    service.request(kinds.FEEDBACK, project)
    assert is_still_offered(service, project)


def test_an_edit_keeps_the_reactions_that_were_read(service, project, answered):
    answered.bot_comments[0].react("+1", by="reporter")
    service.request(kinds.FEEDBACK, project)
    answered.edit(body=f"{answered.body}\n\nThanks!")
    service.settle()
    assert service.decision(answered).approved_by == ("reporter",)
