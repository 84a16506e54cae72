"""Tells someone who is stuck from someone who explains a defect or asks for a change, by how they write."""

from classifier.patterns import flatten, search

_OPENING_BYTES = 1000
_SHORT_BYTES = 500  # a longer text shows some signs by chance
_ENOUGH = 2

_TAGS = r"^(\[[^\]]*\]:? ?|[\w ]{1,16}: )*"
_TITLE_IS_AN_ORDER = (
    rf"{_TAGS}(add|allow|avoid|bump|catch|change|choose|clarify|consider|delete|depend|deprecate|detect"
    r"|auto-\w+|document|don't|do not|drop|expose|fall back|guard|handle|keep|let|make|mention|migrate|mount"
    r"|move|offer|pin|prefer|print|provide|publish|raise|regenerate|relax|release|remove|rename|replace"
    r"|respect|restore|revert|say|set|ship|show|skip|stop|switch|unpin|update|use|validate|warn) [^?]*$"
    r"|^(建议|希望|补充|清理|增加|添加|移除|去掉|优化)"
)
# Nobody who is stuck starts with these, whatever follows.
_TITLE_IS_A_TASK = (
    rf"{_TAGS}(catch|clarify|consider|deprecate|document|enhance|expose|guard|handle|improve|mention|prevent"
    r"|regenerate|relax|think about|unpin|warn) [^?]*$|\bgracefully\b"
)
_TITLE_IS_A_COMPLAINT = (
    r"^\W*(usage|question|help)|error|fail|crash|problem|issue|\bnot\b|n't|cannot"
    r"|unable|\bbut\b|报错|失败|出错|无法|问题"
)
_TITLE_IS_A_FINDING = (
    r"\w (allocates|assumes|builds|casts|changes|corrupts|creates|discards|downloads|drops|forgets|goes"
    r"|ignores|initiali[sz]es|keeps|lacks|leaves|loses|mishandles|misses|mixes|omits|overwrites|picks|points"
    r"|rejects|resets|retains|skips|stays? on|treats|uses|doubled|regressed) \w"
    r"|\b(is|are) (not|never) (passed|forwarded|moved|cast|respected|propagated|registered|applied)"
    r"|\b(does ?n.t|does not) (accept|respect|honou?r|preserve|propagate|handle|pass|move)"
    r"|\bis (wrong|incorrect|mis\w+ted|tagged|built without)|\bhas no effect|\bfalse \S+ error|\btracking$"
    r"|\b(readme|docs?|documentation|guide) (does ?n.t|does not|do not|should|is missing|omits|needs)"
    r"|解决方案[:：]"
    r"|\b(on|for|with) valid \w|\b(example|snippet) in the docs|还在用|没有(放到|传|同步)"
)
_TITLE_IS_A_SYMPTOM = (
    r"\w(error|exception) ?:|\bmy\b|keeps (on )?\w+ing|(uses|picks|stays? on) (only |the )*(cpu"
    r"|too|all|one|\d)"
    r"|(builds|downloads|goes) (but|fine|ok|and|then|out|oom|fail)"
)
_STRONG_SIGNS = (
    # speaks for others
    r"\b(new|many|most|our|other|every|all) (users?|people)\b|\b(contributors|nobody|downstream)\b"
    r"|\beveryone (needs|has|hits|who)|很多人",
    # points into the project's code
    r"\b(commit [0-9a-f]{6}|(on|in) (main|master)[.,]|derivative formula|side effect|oversight|by design)"
    r"|\bline \d+ of \S+ (calls|creates|has|does|uses|is)|\b(comes? from|is inside"
    r"|inside) (\S+ ){0,3}(your|the"
    r" library|\w+'s own)\b|第 ?\d+ ?行.{0,6}(少|漏|写|应)|怀疑是.{0,8}(缓存|算子|框架)",
    # says what a named function or class does
    r"(?-i:\b[A-Z][a-z]*[A-Z]\w*[a-z]\w*|\w_\w+|\w\(\)) (uses|calls|creates|assumes|builds"
    r"|passes|makes|modifies)"
    r" (an?|the|its) |\b(that|which) breaks\b",
    r"(^|\. )(\w+\.py has|[a-z]+_\w+ is \w+ed (on|as|in|by)) ",
    # rules the usual cause out
    r"\b(there (is|are)|i (call|use|do|have)) no (\S+ )?(in-?place|view|branch|labels?|indices|ops)\b"
    r"|\bso (it|this) is(n't| not| no) |\b(nothing|no reason) (for the \w+ )?to (move|change|gather|cast)"
    r"|\b(both|all|every) (of )?(my |the )?(\w+ )?(arguments|tensors|inputs|parameters?) (are|is|has|have) "
    r"|\b(both|all|every) (\w+ ){1,2}(are|is) (below|within|in range|in bounds|valid)\b",
    # proposes
    r"\b(we|users?) (should|ought to) (be able|catch|add|check|make|raise|warn|handle|not have)\b",
    r"\bwould (let|save|make it|allow|avoid|prevent|spare)\b|\brather than (rais"
    r"|crash|fail)ing|\breconsider\b"
    r"|\b(could|can) (simply|just|easily) be\b|\bcould the \w+ (do|set|check)|建议(更新|修改|改)",
)
_WEAK_SIGNS = (
    r"\b(yet|although|even though|despite|whereas|regardless|anyway)\b|\bdoes (have|exist|support)\b|明明",
    r"\b(should|ought to|supposed to|meant to)(n't| not)?\b|\b(i|we) (would )?expect\b|应该|不应|按理",
    r"\b(ignores|leaves|drops|skips|loses|assumes|overwrites|omits|materiali[sz]e[sd]|upcasts|silently"
    r"|unconditionally|wrongly|incorrectly|explicitly|merely|itself)\b|忽略|没有(判断|处理|考虑)",
    r"\b(allocator|dispatcher|code path|fast path|lowering|decomposition|fusion|intermediate|helper"
    r"|internal(s|ly)?|upstream|snapshot|workspace|edge case|off.by.one|race|refactor|its own|'s own)\b"
    r"|算子|源码|内部",
    r"\b(repro|reproducer|reproduces|mre|minimal (example|script|case)|one-liner|\w+-line script"
    r"|enough to trigger)\b|最小复现",
    r"\b(your|published|released|nightly|default) (\w+ )?(wheels?|images?|binar(y|ies))\b"
    r"|\b(previous|last|older|earlier|stable) (release|wheel|nightly|tag|image)\b|官方镜像|上一?个版本",
    r"\b(work-?around|stopgap|fallback|for now|for us|by hand)\b|临时|绕过",
    r"\b(empty|zero-siz\w+|0-dim|non-?contiguous|scalar) (tensors?|inputs?|batch|case)|channels.last",
    r"\b(the )?(other|plain) \w+ (get|pass|accept|work|run)|\bevery other\b|\bpasses\b|\bcpu (returns|gives)",
)
_PLEA = (
    r"\b(please|pls|can|could|any|need|kindly) (\w+ ){0,2}help|\bhelp me|\bhow (do|can|should|could) (i|we)\b"
    r"|\bhow to (fix|solve|resolve|deal)|\bwhat (am i|should i|do i|can i|did i)|\bdoing wrong"
    r"|\bany (ideas?|advice|suggestions?|hints?|way to (run|fix))|\b(i'm|i am) new|\bbeginner|\bnewbie"
    r"|\b(followed|following) the|\btutorial|\bmy (own|custom)\b|n't (know|understand) (why|what|how)"
    r"|\b(where|which) (should|do|can)\b|怎么|如何|请问|求助|求解|请教|新手|按照|自己的"
)


def needs_no_help(title: str, prose: bytes) -> bool:
    """No one sign proves it. They are added up, and any plea for help outweighs them."""
    heading, opening = flatten(title), prose[:_OPENING_BYTES]
    is_order = search(_TITLE_IS_AN_ORDER, heading) and not search(_TITLE_IS_A_COMPLAINT, heading)
    is_order = is_order or search(_TITLE_IS_A_TASK, heading)
    strong = bool(
        is_order or (search(_TITLE_IS_A_FINDING, heading) and not search(_TITLE_IS_A_SYMPTOM, heading))
    )
    score = 2 * (strong + _count(_STRONG_SIGNS, opening)) + _count(_WEAK_SIGNS, opening)
    return score >= _ENOUGH + (len(prose) > _SHORT_BYTES) and not search(_PLEA, prose)


def _count(signs: tuple[str, ...], text: bytes) -> int:
    return sum(bool(search(sign, text)) for sign in signs)
