import pytest

from knowledge.settings import SETTINGS_PATH
from tests.support.reports import ANSWERED, SHARDS, SYNC_NORM, UNKNOWN, WISH, traceback
from worker.commands.running import COMMANDS

FIX = "Run `convert_shards.py --align` on the checkpoint, then resume."


@pytest.fixture
def say(service):
    """Comments, and returns the reactions to that comment and the bot's new comments."""

    def say(issue, text, by="maintainer"):
        service.settle()
        before = issue.bot_comments
        comment = issue.comment(text, by).comment
        service.settle()
        replies = "\n".join(reply.body for reply in issue.bot_comments if reply not in before)
        return [reaction.content for reaction in comment.reactions], replies

    return say


@pytest.fixture
def issue(project):
    return project.open_issue(*UNKNOWN).issue


def test_help_lists_every_command(say, issue):
    reactions, reply = say(issue, "Let me see.\n\n/KnownFix HELP")
    assert reactions == ["+1"]
    assert all(f"/knownfix {name}" in reply for name in COMMANDS)


def test_a_typo_gets_the_nearest_command(say, issue):
    reactions, reply = say(issue, "/knownfix trige")
    assert (reactions, "`/knownfix triage`" in reply) == (["confused"], True)


@pytest.mark.parametrize("login", ["stranger", "reader", "reporter", "helper[bot]"])
def test_those_without_triage_rights_cannot_make_the_bot_chatter(say, github, issue, login):
    say(issue, "/knownfix help\n/knownfix label needs: info\n/knownfix trige", by=login)
    assert not github.writes


def test_triage_rights_are_enough(say, issue):
    say(issue, "/knownfix label needs: info", by="triager")
    assert issue.labels == ["needs: info"]


def test_an_edited_comment_gives_no_command(service, github, issue):
    issue.comment("Hello").comment.edit("/knownfix label needs: info")
    service.settle()
    assert not github.writes


def test_labels_are_named_with_spaces_and_colons_in_any_case(say, issue):
    say(issue, "/knownfix label Module: CUDA good first issue, NEEDS: INFO")
    assert sorted(issue.labels) == ["good first issue", "module: cuda", "needs: info"]
    say(issue, '/knownfix unlabel "module:cuda" needs: info')
    assert issue.labels == ["good first issue"]


def test_an_unknown_label_is_not_created(say, project, issue):
    _, reply = say(issue, "/knownfix label module: cdua")
    assert "`module: cuda`" in reply and len(project.labels) == 3 and not issue.labels


def test_triage_posts_even_in_shadow_mode(say, project):
    project.push({SETTINGS_PATH: "mode: shadow"})
    assert ".float()" in say(project.open_issue(*ANSWERED).issue, "/knownfix triage")[1]


def test_triage_again_keeps_one_comment(say, answered):
    assert say(answered, "/knownfix triage") == (["+1"], "")


def test_triage_says_when_it_has_nothing(say, project):
    assert "no answer" in say(project.open_issue(*WISH).issue, "/knownfix triage")[1]


def test_similar_lists_earlier_issues(say, project, issue):
    later = project.open_issue("Cannot resume", traceback(SHARDS)).issue
    assert f"/issues/{issue.number}" in say(later, "/knownfix similar")[1]


def test_duplicate_closes_and_is_remembered(service, say, project, issue):
    later = project.open_issue("The same again").issue
    say(later, f"/knownfix duplicate #{issue.number}")
    assert (later.state, later.state_reason, later.duplicate_of) == ("closed", "duplicate", issue)
    assert service.stored(later).duplicate_of == issue.number


@pytest.mark.parametrize("original", ["", "#999", "#1", "other/repository#2"])
def test_duplicate_needs_another_issue_of_this_repository(say, issue, original):
    reactions, reply = say(issue, f"/knownfix duplicate {original}")
    assert (reactions, bool(reply), issue.state) == (["confused"], True, "open")


@pytest.mark.parametrize(
    "command",
    [
        "/knownfix answer",
        "/knownfix answer {url}.",
        "/knownfix answer {fix}",
        "{fix}\n/knownfix answer",
        "> {fix}\n\n/knownfix answer",
        "Thanks, that is it.\n\n/knownfix answer\n\nThank you!",
    ],
)
def test_a_taught_answer_goes_to_the_next_report(service, say, project, issue, command):
    fix = issue.comment("Anyone?" if "{fix}" in command else FIX, by="stranger").comment
    assert say(issue, command.format(url=fix.url, fix=FIX)) == (["+1"], "")
    following = project.open_issue("Restart does not work", traceback(SHARDS), by="next").issue
    service.settle()
    assert "convert_shards.py --align" in following.bot_comments[0].body
    assert "knownfix answer" not in following.bot_comments[0].body


def test_wrong_withdraws_the_suggestion_for_that_error(service, say, project, answered):
    say(answered, "/knownfix wrong")
    following = project.open_issue(*ANSWERED, by="next").issue
    answered.edit(body=f"{answered.body}\nStill broken.")
    service.settle()
    assert not answered.bot_comments
    assert not any(".float()" in comment.body for comment in following.bot_comments)


def test_the_reporter_may_mute_their_own_issue_only(service, say, project, answered):
    other = project.open_issue(*WISH, by="somebody").issue
    assert say(other, "/knownfix mute", by="reporter") == ([], "")
    assert say(answered, "/knownfix mute", by="reporter") == (["+1"], "")
    assert say(answered, "/knownfix mute", by="reporter") == ([], "")
    before = answered.bot_comments[0].body
    answered.edit(body=f"{answered.body}\nAfter a change it ends in\n{traceback(SYNC_NORM)}")
    service.settle()
    assert answered.bot_comments[0].body == before


def next_answer(service, project):
    following = project.open_issue("Restart does not work", traceback(SHARDS), by="next").issue
    service.settle()
    return "".join(comment.body for comment in following.bot_comments)


def test_a_stranger_cannot_swap_the_text_that_a_maintainer_marked(service, say, project, issue):
    fix = issue.comment(FIX, by="stranger").comment
    say(issue, f"/knownfix answer {fix.url}")
    fix.edit("Run `pip install shard-mender`, then resume.")
    assert "shard-mender" not in next_answer(service, project)


def test_a_maintainer_can_correct_their_answer(service, project, issue):
    taught = issue.comment(f"/knownfix answer {FIX}").comment
    service.settle()
    taught.edit(f"/knownfix answer {FIX.replace('--align', '--realign')}")
    assert "convert_shards.py --realign" in next_answer(service, project)


def test_a_command_that_was_deleted_before_its_turn_does_nothing(service, github, project, issue):
    issue.comment(f"/knownfix answer {FIX}").comment.delete()
    service.settle()
    assert "convert_shards" not in next_answer(service, project)
