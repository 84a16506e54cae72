"""Whether the reporter has been through the advice already."""

import re
from functools import lru_cache
from itertools import islice

from classifier.patterns import find_all, search

_BYTES_AROUND_A_CURE = 140
_MAX_MENTIONS_OF_A_CURE = 20
_TRIED = (
    r"\b(tried|attempted|already|still|even (with|after|when|though|if)|despite|regardless|no matter"
    r"|i know|i am aware|i'm aware|no (luck|effect|avail|difference|change|help)|changes? nothing"
    r"|unchanged|as before|(is|are) (already )?(set|on|enabled|installed|in place)|remains"
    r"|i (have )?(set|added|enabled)"
    r"|same (error|problem|issue|result|crash)"
    r"|(not|n't|nothing|neither|never) (help|fix|solve|change|resolve)\w*"
    r"|(did ?n.t|does ?n.t|did not|does not) work|persists?|work-?around|managed to"
    r"|(is|are|gets?) (\w+ )?ignored|only (turns|moves|delays|hides)|not an option|ruled out"
    r"|(fixed|solved|resolved) (it|this|by)|(fixes|solves) (it|this|the))\b"
    r"|试过|试了|尝试了|尝试过|已经|仍然|依然|依旧|还是(不|报|会|一样)|没有?用|无效|也不行|解决了|不生效"
    r"|不变|一样|没有?效果|照样|不管用"
)
_CODE = re.compile(r"`([^`]+)`")
_SETTING = re.compile(r"\b[A-Z]+(?:_[A-Z\d]+)+\b|(?<![\w-])--[a-z]+(?:[-_][a-z]+)+|\b[a-z]+(?:_[a-z]+)+(?==)")
_PACKAGE = re.compile(r"[Ii]nstall `([a-z]+(?:-[a-z]+)+)`")
_PIN = re.compile(r"([A-Za-z][\w-]+)(?:==|<)(\d+(?:\.\d+)?)")
_UPGRADE = re.compile(r'pip install -U "?([\w-]+)')
# These look into a fault or belong to an everyday command; naming one is no attempt at a cure.
_NO_CURE = re.compile(
    r"DEBUG|BLOCKING|VISIBLE_DEVICES|PATH$|HOME$|--(index|no|force|query|nproc|tensor)|dtype|device"
)


def has_tried(steps: tuple[str, ...], named: tuple[str, ...], prose: bytes) -> bool:
    """Counts the cures that the entry names, that of its first step, or two from its later steps."""
    if any(_is_tried(cure, prose) for cure in (*named, *_cures_in(steps[:1]))):
        return True
    return sum(_is_tried(cure, prose) for cure in _cures_in(steps[1:])) > 1


@lru_cache(maxsize=1024)
def _cures_in(steps: tuple[str, ...]) -> tuple[str, ...]:
    """Patterns for the packages, settings, pins and upgrades that the steps write as code."""
    code = " ; ".join(span for step in steps for span in _CODE.findall(step))
    settings = [
        re.sub("[-_]", "[-_]", name.lstrip("-"))
        for name in _SETTING.findall(code)
        if not _NO_CURE.search(name)
    ]
    pins = [
        rf"downgrad\w+ (to )?{name}|{name} ?(==|<) ?{re.escape(version)}"
        for name, version in _PIN.findall(code)
    ]
    upgrades = [
        rf"(latest|newest) {name}\b|{name} to (the )?(latest|newest|main)" for name in _UPGRADE.findall(code)
    ]
    packages = _PACKAGE.findall(" ".join(steps))
    return tuple(dict.fromkeys((*packages, *settings, *pins, *upgrades)))


def _is_tried(cure: str, prose: bytes) -> bool:
    return any(
        search(
            _TRIED, prose[max(0, found.start() - _BYTES_AROUND_A_CURE) : found.end() + _BYTES_AROUND_A_CURE]
        )
        for found in islice(find_all(cure, prose), _MAX_MENTIONS_OF_A_CURE)
    )
