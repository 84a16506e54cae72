from knowledge.threads.releases import load_comparisons
from worker.sync.releases import compare_with_releases


def compare(bot):
    changes = [thread.closed_by for thread in bot.threads().values()]
    learned = compare_with_releases(bot.context, bot.repository.id, bot.source.client, changes)
    return learned, bot.read(load_comparisons, bot.repository.id, changes[0].commit)


def test_a_later_patch_release_from_an_older_branch_does_not_hold_the_fix(github, project, bot):
    project.publish_release("v1.0.0")
    project.push({"version": "1.0.1"}, branch="release-1.0")
    github.advance(60)
    project.add_issue("It crashes").close_by_pull_request()
    github.advance(60)
    for tag, branch in [("v1.0.1", "release-1.0"), ("v1.1.0", "main"), ("v1.2.0", "main")]:
        project.push({"version": tag}, branch=branch)
        project.publish_release(tag, branch=branch)
    bot.sync()
    assert not github.matching("/compare/")

    github.faults.fail(on="/compare/")
    assert compare(bot) == (False, {})
    assert compare(bot) == (True, {"v1.0.1": False, "v1.1.0": True})
    assert compare(bot)[0] is False
