"""Who speaks for the project, by GitHub's word or else by a guess, and what they have marked as spam."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import timedelta

from classifier.issue import TEAM_ROLES, Comment, Issue

DELETED_ACCOUNT = "ghost"
# Most exports do not say who closed an issue, but "Close with comment" does both at once. Two accounts can
# stage that, so it takes the issues of several reporters.
_AT_ONCE = timedelta(seconds=2)
LEAST_REPORTERS_CLOSED_ON = 5

_OFFICIAL = re.compile(
    r"\bthanks? (?:you )?(?:@\S+ )?for (?:reporting|reaching|the report|your (?:report|interest|feedback))"
    r"|\b(?:i'm|i am|i will|i'll|we are|we will) clos|(?:^|[.,] )closing\b|\binternal ticket"
    r"|\bfor the (?:lack of|delayed) response|感谢(?:您的)?(?:反馈|关注)",
    re.IGNORECASE | re.MULTILINE,
)
LEAST_ACTS = 2
LEAST_OFFICIAL_REPLIES = 3
# Whoever answers this share of all answered threads is the project, whatever they write.
MAIN_ANSWERER_SHARE = 0.4
LEAST_ANSWERS = 3


# Not the spam in a log, nor the garbage that is collected.
_SPAM = re.compile(
    r"(?<!not.)(?<!n't.)(?<!log.)\b(?:spam|abuse|malware|malicious|scam|phishing)\b|垃圾(?!回收)|广告|恶意",
    re.IGNORECASE,
)
_CLOSES_AS_SPAM = re.compile(rf"\bclos\w+ (?:\w+ ){{0,2}}as (?:{_SPAM.pattern})", re.IGNORECASE)
_VERDICT_CHARACTERS = 120


@dataclass(frozen=True, slots=True)
class Team:
    """Only the vouched are trusted. The presumed merely help to read how a thread without roles went."""

    vouched: frozenset[str] = frozenset()
    presumed: frozenset[str] = frozenset()

    def vouches_for(self, post: Issue | Comment, issue: Issue) -> bool:
        """Whether its author has a role or rights, or has closed somebody else's issue."""
        is_named = post.author in self.vouched or (post.author and post.author == _closer(issue))
        return post.association in TEAM_ROLES or bool(is_named)

    def includes(self, post: Issue | Comment, issue: Issue) -> bool:
        acts_here = isinstance(post, Comment) and (
            post.author in issue.assignees or _closed_with(issue, post)
        )
        is_presumed = post.author in self.presumed or (acts_here and post.author != issue.author)
        return self.vouches_for(post, issue) or (post.association is None and is_presumed)


NOBODY = Team()


class _PresumedTeam:
    """Those who are assigned, close issues, sound official or do most of the answering. Anyone could."""

    def __init__(self) -> None:
        self._acts: Counter[str | None] = Counter()
        self._official: Counter[str | None] = Counter()
        self._answers: defaultdict[str, Counter[str | None]] = defaultdict(Counter)
        self._answered: Counter[str] = Counter()

    def add(self, issue: Issue, replies: list[Comment]) -> None:
        roleless = [reply for reply in replies if reply.association is None]
        closers = {reply.author for reply in roleless if _closed_with(issue, reply)}
        self._acts.update(closers | (set(issue.assignees) - {issue.author}))
        self._official.update({reply.author for reply in roleless if _OFFICIAL.search(reply.body[:2000])})
        self._answers[repository_url(issue)].update({reply.author for reply in roleless})
        self._answered[repository_url(issue)] += bool(replies)

    def logins(self) -> set[str | None]:
        found = {login for login, count in self._acts.items() if count >= LEAST_ACTS}
        found |= {login for login, count in self._official.items() if count >= LEAST_OFFICIAL_REPLIES}
        for repository, counts in self._answers.items():
            least = max(LEAST_ANSWERS, MAIN_ANSWERER_SHARE * self._answered[repository])
            found |= {login for login, count in counts.items() if count >= least}
        return found


def infer_team(issues: Iterable[Issue]) -> Team:
    vouched: set[str | None] = set()
    closed_on: defaultdict[str | None, set[str | None]] = defaultdict(set)
    presumed = _PresumedTeam()
    for issue in issues:
        posts: list[Issue | Comment] = [issue, *issue.comments]
        vouched.update(post.author for post in posts if post.association in TEAM_ROLES)
        vouched.add(_closer(issue))
        replies = [c for c in issue.comments if c.author != issue.author and not c.is_bot]
        for reply in replies:
            if not (issue.closer or issue.closed_by) and _closed_with(issue, reply):
                closed_on[reply.author].add(issue.author)
        presumed.add(issue, replies)
    vouched.update(login for login, on in closed_on.items() if len(on) >= LEAST_REPORTERS_CLOSED_ON)
    return Team(_people(vouched), _people(presumed.logins()))


def repository_url(issue: Issue) -> str:
    """Empty for an issue without an address."""
    return (issue.url or "").rpartition("/")[0].rpartition("/")[0]


def is_spam(issue: Issue, team: Team) -> bool:
    """Locked or labelled as spam, or closed by the team as such, in those words or with a short last one."""
    if "spam" in (issue.lock_reason, issue.state_reason) or any(map(_SPAM.search, issue.labels)):
        return True
    said = [comment.body for comment in issue.comments if team.includes(comment, issue)]
    if issue.state != "closed" or not said:
        return False
    may_be_verdict = len(said[-1]) <= _VERDICT_CHARACTERS and "`" not in said[-1]
    return bool(may_be_verdict and _SPAM.search(said[-1])) or any(map(_CLOSES_AS_SPAM.search, said))


def _people(logins: Iterable[str | None]) -> frozenset[str]:
    return frozenset(filter(None, logins)) - {DELETED_ACCOUNT}


def _closer(issue: Issue) -> str | None:
    """Who closed the issue, unless that was its own author, which proves no rights."""
    return issue.closer if issue.author and issue.closer not in (issue.author, DELETED_ACCOUNT) else None


def _closed_with(issue: Issue, comment: Comment) -> bool:
    return bool(
        issue.closed_at and comment.created_at and abs(issue.closed_at - comment.created_at) <= _AT_ONCE
    )
