import pytest

from knowledge.storage.repositories import list_repositories
from worker.config import Config
from worker.context import Context
from worker.github.api import UnavailableError


def active(bot):
    return [repository.name for repository in bot.read(list_repositories) if repository.active]


def test_missed_installations_and_their_repositories_are_found(github, project, bot):
    github.install(*(github.create_repository(f"other/project-{position}") for position in range(120)))
    project.installation.add(github.create_repository("example/second"))
    bot.reconcile()
    assert len(active(bot)) == 122


def test_a_missed_rename_and_turning_private(project, bot):
    project.rename("renamed")
    project.turn_private()
    bot.reconcile()
    assert (bot.repository.name, bot.repository.url, bot.repository.private) == (
        project.name,
        project.url,
        True,
    )


@pytest.mark.parametrize(
    "stop",
    [
        lambda project: project.installation.uninstall(),
        lambda project: project.installation.suspend(),
        lambda project: project.installation.remove(project),
        lambda project: project.archive(),
        lambda project: project.delete(),
    ],
)
def test_work_stops_when_the_repository_is_no_longer_ours(project, bot, stop):
    assert active(bot) == [project.name]
    stop(project)
    bot.reconcile()
    assert active(bot) == []


def test_unsuspending_resumes_only_what_is_still_covered(github, project, bot):
    installation, second = project.installation, github.create_repository("example/second")
    installation.add(second)
    bot.reconcile()
    installation.suspend()
    bot.reconcile()
    installation.remove(second)
    installation.unsuspend()
    bot.reconcile()
    assert active(bot) == [project.name]


def test_a_reinstallation_takes_the_repository_over(github, project, bot):
    project.installation.uninstall()
    github.install(project)
    bot.reconcile()
    assert (bot.repository.active, bot.repository.installation_id) == (True, project.installation.id)


def test_a_strangers_installation_is_not_even_asked_about(github, project, bot):
    stranger = github.install(github.create_repository("stranger/project")).installation
    bot.context = Context(bot.context.config.model_copy(update={"allowed_accounts": frozenset({"example"})}))
    bot.reconcile()
    assert active(bot) == [project.name]
    assert not github.matching(f"/installations/{stranger.id}")


def test_one_failing_installation_hides_no_other_and_loses_nothing(github, project, bot):
    github.install(github.create_repository("other/project"))
    github.faults.fail(on="/installation/repositories")
    with pytest.raises(UnavailableError):
        bot.reconcile()
    assert active(bot) == [project.name, "other/project"]


def test_without_an_app_there_is_nothing_to_ask(github, bot, tmp_path):
    bot.context = Context(Config(home=tmp_path, GITHUB_API_URL=github.api_url))
    github.requests.clear()
    bot.reconcile()
    assert not github.requests
