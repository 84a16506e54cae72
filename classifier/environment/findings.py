"""Candidate facts about the environment, and how far to believe each."""

import re
from collections.abc import Iterable
from enum import IntEnum
from typing import NamedTuple, get_args

from classifier.facts import Source


class Weight(IntEnum):
    """Decides between findings from the same kind of source."""

    FAILING = 0  # named as what it fails on
    OWN = 1  # "I have"
    PLAIN = 2
    ASIDE = 3  # tried too, or inferred from something else


_TRUST = {source: rank for rank, source in enumerate(get_args(Source))}

_CHANGED = r"(?:upgrad|updat|switch|mov|migrat)(?:ed|ing)"
# Each context, how many characters its cues reach, and its cues in English and otherwise.
# The last cue before a mention decides. What is `working` or `foreign` is not the reporter's.
_CUES = (
    (
        "failing",
        50,
        r"(?:not|n't|never|longer|stopped|cannot) (?:work|run|start|load|build|install|import)\w*|can't use"
        r"|fail\w*|crash\w*|breaks"
        rf"|broke\w*|hangs|dies|errors? (?:out )?(?:on|with)|except|now|currently|{_CHANGED} (?:[\w-]+ )?to"
        r"|after (?:upgrading|updating)|but not (?:on|with|in)",
        r"升级[到至]|更新[到至]|换[成到了]|现在|目前|当前",
    ),
    (
        "working",
        36,
        r"work(?:s|ed)(?: (?!on )\w+){0,3} (?:on|with|in|under|using|for)|works?:|(?:ran|runs|fine|ok|okay"
        r"|passes|correct|correctly|succeeds) (?:on|with|in|under)"
        r"|(?:that|as) (?:i|we) (?:use|run) on"
        r"|(?:no (?:problem|issue|error)s?|(?:not|n't) (?:happen|occur|reproduce|show"
        r"|appear)) (?:on|with|in)",
        r"",
    ),
    (
        "foreign",
        50,
        r"paper|(?:readme|docs?|documentation|requirements|file|guide|issue) (?:says?|lists?|asks?|uses"
        r"|mentions?|was tested)|authors?"
        r"|you (?:used?|tested|trained)|colleague\w*|friend\w*|someone|should i|do i (?:need|have to)",
        r"论文|(?<!按)(?<!按照)文档[里中上]?(?:说|写|要求)|官方(?:说|写|用)|作者|同事|别人",
    ),
    (
        "foreign",
        22,
        r"requires?|required|needs?(?! to)|asks for|wants|expects?|recommend\w*|suggest\w*"
        r"|at least|minimum|previously"
        r"|used to|if i|plan\w* to|going to|buy\w*|compared (?:to|with)",
        r"要求(?!安?装了)|需要(?!在)|推荐|建议|之前|以前|原来|是不是|必须|至少|打算|准备",
    ),
    (
        "foreign",
        5,
        r"up to|prior to|before|until|(?:newer|older|rather) than|instead of|unlike"
        r"|(?<!an )old(?:er)?|previous"
        rf"|(?:{_CHANGED}|went|downgraded|coming) from"
        r"|replaced(?! my)|(?:not|(?<!ca)n't) (?:have|use|using|own)"
        r"|(?:added|removed|introduced|deprecated|fixed) in"
        r"|(?:downgrade|upgrade) to",
        r"从",
    ),
    ("plain", 1, r"this|same", r""),
    ("foreign", 1, r"no|not|(?:it|you|this) supports?|only supports?|supports", r"是否支持|只支持|仅支持"),
    (
        "aside",
        30,
        r"tried|also|since|downgrad(?:ed|ing)|built (?:for|against)|install|supports?|would|will"
        r"|compatible|an old(?:er)?"
        r"|(?:saved|trained|built|exported|converted|pickled) (?:with|on|in|under|using)",
        r"试过|试了|尝试|降[级到]|支持",
    ),
    (
        "mine",
        50,
        r"my|ours?|mine|i'm|(?:i|we) (?:have|use|am|run|installed|got|load|had to use)",
        r"我[用装的]",
    ),
    (
        "plain",
        50,
        r"but|however|while|whereas|although|though|yet|when|and (?:i|it|the|we)|cpu"
        r"|eager|env|environment|here|(?:loading|loaded|serving|running) (?:it )?(?:with|in|under)",
        r"我(?![用装的])|本机|但|不过|环境|[.!?;:] |[。！？；，：)]|, (?:so|which|the|it|i|on|with|only) ",
    ),
)
_ENGLISH_CUE = re.compile(
    r"(?:\b|(?=n't))(?=[a-z])(?:" + "|".join(f"({english})" for _, _, english, _ in _CUES) + r")\b", re.A
)
_OTHER_CUE = re.compile(
    r"(?=[^\x00-\x20a-z0-9])(?:" + "|".join(f"({other or '(?!)'})" for _, _, _, other in _CUES) + ")"
)
_LONGEST_REACH = 60
_OWN_REACH = 10
_WEIGHTS = {"failing": Weight.FAILING, "aside": Weight.ASIDE, "mine": Weight.OWN, "plain": Weight.PLAIN}
_NOT_OWN_AFTER = re.compile(
    r"\+(?! ?\w)|(?:\.x)?[`*)]{0,2} ?(?:(?:or|and) (?:later|newer|higher|above|up|greater"
    r"|earlier|older|below|lower)"
    r"|(?:it |this |everything |all )?(?:work(?:s|ed)\b|r[au]ns? (?:fine|ok|well))"
    r"|s? ?(?:partition|node|machine|server|box|card|cluster)s? (?:(?:is|are|was|were) (?:fine|ok)|works?\b)"
    r"|(?:is|was|are) (?:fine|ok|required|needed|recommended)|before[,.;]"
    r"|(?:to|->|→|升级[到至]|更新[到至]) ?[a-z]{0,12} ?\d+\.\d"
    r"|[及或]?(?:以上|以下|更高)"
    r"|(?:版本)?[上下中时]?[是都也就]{0,2}(?:运行|训练|推理|跑|一切)?(?:正常|没有?问题|可以(?!.{0,4}[吗么])|没事))"
)
_FAILING_AFTER = re.compile(
    r"[`*)]{0,2} ?(?:(?:it )?(?:fails|crashes|breaks|hangs|refuses|raises|throws|errors|does(?: not|n't))"
    r"|(?:版本)?[上下中时]?[就会则却]?(?:报错|失败|不行|崩溃))"
)


class Finding(NamedTuple):
    key: str
    value: str
    source: Source
    weight: Weight = Weight.PLAIN

    @property
    def rank(self) -> tuple[int, int]:
        """Lower is better. What is inferred from a dump gives way to what the reporter states."""
        trust = _TRUST[self.source]
        return (max(trust, _TRUST["prose"]) if self.weight is Weight.ASIDE else trust), self.weight


def best_findings(findings: Iterable[Finding]) -> dict[str, Finding]:
    """Per key the best finding; the first among equals, unless a later one says the same more exactly."""
    best: dict[str, Finding] = {}
    for finding in findings:
        best[finding.key] = _better(best[finding.key], finding) if finding.key in best else finding
    return best


def weigh_mention(line: str, start: int, end: int) -> Weight | None:
    """How far to believe the mention at `start:end` of a lower-case line; None for not at all."""
    if _NOT_OWN_AFTER.match(line, end):
        return None
    if _FAILING_AFTER.match(line, end):
        return Weight.FAILING
    window = max(0, start - _LONGEST_REACH), start
    cues = [*_ENGLISH_CUE.finditer(line, *window), *_OTHER_CUE.finditer(line, *window)]
    context = "plain"
    for cue in sorted(cues, key=re.Match.start):
        kind, reach, _, _ = _CUES[(cue.lastindex or 0) - 1]
        # "Works on my A100" is about another machine, and "needs to install CUDA 12" about none.
        if start - cue.end() <= reach and (kind, context) not in (("mine", "working"), ("aside", "foreign")):
            context = "plain" if kind == "mine" and start - cue.end() > _OWN_REACH else kind
    return _WEIGHTS.get(context)


def _better(held: Finding, new: Finding) -> Finding:
    winner, loser = (new, held) if new.rank < held.rank else (held, new)
    if winner.source == "dump" and winner.value == "Linux" and _refines(loser, winner):
        return winner._replace(value=f"Linux ({loser.value})")
    if not _refines(loser, winner):
        return winner
    is_as_trusted = loser.rank[0] == winner.rank[0]
    return loser._replace(weight=min(winner.weight, loser.weight)) if is_as_trusted else loser


def _refines(exact: Finding, vague: Finding) -> bool:
    """Whether `exact` says the same as `vague` in more detail, as `2.1.2` does for `2.1`."""
    if exact.key == "os" and vague.value == "Linux":
        return exact.value != "Linux" and not exact.value.startswith(("Windows", "macOS"))
    if vague.source == "dump" and vague.weight is not Weight.ASIDE:
        return False
    return exact.value.startswith((f"{vague.value}.", f"{vague.value}+", f"{vague.value} "))
