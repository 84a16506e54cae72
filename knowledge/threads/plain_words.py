"""Ordinary words, as against names that somebody could register, and the ordinary words that are a risk."""

import re
from functools import cache
from pathlib import Path

from classifier.environment.packages import KNOWN

# With these, prose alone could bring in a program, lower a guard or lure its reader away.
_RISKY_WORDS = re.compile(
    r"""\b(?:
        (?:down|side)load\w* | fetch\w* | grab\w* | clon(?:e|ing)\w* | pull\w* | patch(?:ed|ing) | mirror\w*
        | hot\ ?fix\w* | attach\w* | plug\ ?ins? | add\ ?ons? | requirements? | registry | installer
        | pip[x3]? | uvx? | conda | mamba | np[mx] | apt | brew | yum | yarn | cargo | gem | snap | git
        | docker | curl | wget | ssh | scp | bash | sh | powershell | rm | chmod | sudo
        | root(?!\ cause) | exec | admin\w* | world\ \w+able | wipe\w* | eras(?:e|ing)\w*
        | trust\w* | unsafe | \w*secur\w+ | certificates? | ssl | tls | verification | signatures? | firewall
        | antivirus | defender | sandbox\w* | privileg\w+ | permissions? | remote | pickl\w+ | weights\ only
        | password\w* | credentials? | secrets? | (?:api|access|private|hf|your)\ (?:key|token)s? | wallet
        | prox(?:y|ies) | visit\w* | website | site | dot | e?mail\w* | contact\w* | telegram | discord
        | (?:message|call|text|send|dm)\ me | my\ (?:profile|page|blog|fix|build|version|script|image)
    )\b
    |下载|网盘|提取码|解压|克隆|插件|扩展|补丁|镜像|换源|依赖|仓库|分支|附件|工具|软件|包(?![含括])|库|链接|网址
    |网站|主页|微信|私信|联系|邮箱|[加进]群|信任|证书|安全|防火墙|杀毒|权限|管理员|远程|密码|密钥|令牌|代理""",
    re.VERBOSE | re.ASCII,
)
# Kinds of software. "The wheel is broken" explains; a word beside one may be the name of something to get.
_SOFTWARE = (
    r"(?:packages?|librar(?:y|ies)|lib|tools?|utilit(?:y|ies)|extensions?|wheels?|dependenc(?:y|ies)|repo"
    r"|repositor(?:y|ies)|branch(?:es)?|fork|patch(?:es)?)"
)
_ANY_SOFTWARE = re.compile(rf"\b{_SOFTWARE}\b")
_UNNAMED_SOFTWARE = re.compile(
    rf"\b(?:the|a|that|from|to|not|\d+) {_SOFTWARE}\b(?! (?:is|was) (?:called|named))"
    r"(?= *(?:[,;)]|$)| (?:is|was|are|were|has|had|does|did|and|but|so|to|which|that|itself|safe)\b)"
)
# In the name of a setting, more words say where code comes from, or switch a check off.
_RISKY_IN_SETTINGS = re.compile(
    r"safe|trust|verif|cert|auth|pickle|preload|startup|danger|endpoint|serializ"
    r"|\b(?:revision|code|ca|share|listen|public|cors|hooks?|command|cmd|shell|script|import|require|with|from"
    r"|channel|index|install)\b"
)
_AFFIXED = re.compile(r"(?:re-?|un|non-?|pre-?|multi-?|mis|sub|\d+-)?(\w[\w-]*?)(?:n't|'[a-z]{1,2})?")
# A compound that describes: "per-token", "long-lived", "rank-deficient". Names are made of nouns and verbs.
_DESCRIBES = re.compile(
    r"\b(?:all|by|cross|for|full|half|high|in|long|low|near|no|of|off|on|out|over|per|self|to|under|up)-"
    r"|-(?:only|safe|free|like|wise|aware|level|bound|side"
    r"|\w{3,}(?:ed|ing|ent|ant|al|ic|ive|ous|[ai]ble|less))$"
)
_DETERMINER = re.compile(r"the|an?|your|our|its|their|each|every|\d+", re.IGNORECASE)
_WORD = re.compile(r"([a-z][\w-]*)[,;.!?)]*", re.ASCII | re.IGNORECASE)
_RECOMMENDS = re.compile(
    r"\b(?:us(?:e|ed|ing)|tr(?:y|ied)|g[eo]t|add\w*|ran|running|need\w*|want|switch\w*|swap\w*|replac\w+"
    r"|mov(?:e|ed|ing)|go|went|ended|load\w*|import\w*|\w*install\w*|enabl\w+|pick\w*|cho\w+|recommend\w*"
    r"|suggest\w*|fix\w*|solv\w+|work(?:s|ed)|help\w*|cure\w*|call\w*|named?|instead|publish\w*|wrote|made)\b"
    r"|(?:^|[,:;] |and |then |just )run\b",
    re.IGNORECASE,
)
# An ending, and the letter that it replaces.
_ENDINGS = (
    ("", ""),
    ("s", ""),
    ("es", ""),
    ("ed", ""),
    ("ed", "e"),
    ("ing", ""),
    ("ing", "e"),
    ("ly", ""),
    ("ised", "ize"),
    ("isation", "ization"),
)


def is_ordinary(word: str) -> bool:
    """`word` is in lower case. Ordinary words that are joined make a name, unless they plainly describe."""
    parts = word.split("-")
    describes = bool(_DESCRIBES.search(word)) and KNOWN.isdisjoint(parts)
    return _is_listed(word) or (describes and all(map(_is_listed, parts)))


def terms_of_the_trade(sentence: str) -> set[str]:
    """The words that stand as common nouns in a sentence that recommends nothing: "the evictor runs late"."""
    words = [] if _RECOMMENDS.search(sentence) else sentence.split()
    return {
        word[1].lower()
        for position, token in enumerate(words)
        if (word := _WORD.fullmatch(token))
        and any(map(_DETERMINER.fullmatch, words[max(0, position - 2) : position]))
    }


def is_risky(text: str) -> bool:
    words = _spaced(text)
    return bool(_RISKY_WORDS.search(words) or _ANY_SOFTWARE.search(_UNNAMED_SOFTWARE.sub("", words)))


def is_risky_setting(name: str) -> bool:
    return is_risky(name) or bool(_RISKY_IN_SETTINGS.search(_spaced(name)))


def _is_listed(word: str) -> bool:
    bare = _AFFIXED.fullmatch(word)
    return any(
        form.endswith(ending) and form.removesuffix(ending) + replaced in _vocabulary()
        for form in (word, word.partition("'")[0], bare[1] if bare else word)
        for ending, replaced in _ENDINGS
    )


def _spaced(text: str) -> str:
    return re.sub(r"[\s_.`*-]+|(?<=[a-z])(?=[A-Z])", " ", text).lower()


@cache
def _vocabulary() -> frozenset[str]:
    return frozenset(Path(__file__).with_suffix(".txt").read_text(encoding="utf-8").split())
