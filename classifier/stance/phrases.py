"""How reporters word each stance, in English and Chinese, as RE2 patterns for flattened prose."""


def _any(*patterns: str) -> str:
    return "|".join(patterns)


_MESSAGE = r"(error|warning|exception|assert\w*) (message|text|wording)"
_UNCLEAR = r"(misleading|confusing|unhelpful|uninformative|unclear|cryptic|obscure)"
_USUAL = r"(usual|standard|common|known|well.known|stock|typical|classic|ordinary|normal|real|genuine)"
_ADVICE = r"(advice|fix(es)?|remed(y|ies)|workarounds?|solutions?|answers?|suggestions?|suspects|causes?)"
_RUNS = r"(runs|works|passes|succeeds|is fine|is ok|ran|worked|trains|fits)"

BLAMES_THE_PROJECT = _any(
    r"(not|n't) (close|mark|dismiss) (this|it) as|(not|n't) (just )?(a duplicate|the usual|the well.known)",
    rf"(is|'s|n't)( not)? (not|no) (an? |the )?{_USUAL} (oom|out.of.memory|error|problem|case|mismatch|one)",
    r"(happy|glad|willing|like|going) to (send|submit|open|contribute|make|put up|prepare|raise) (a|the) "
    r"(\w+ )?(patch|pr|pull request|fix)\b",
    r"\b(i|we)( can| could| will|'ll| have| just)? (send|submit|open|put up|opened|submitted) an? "
    r"(patch|pr|pull request)\b|\b(pr|patch|fix) (is )?(incoming|coming|to follow|attached|ready)\b",
    r"\b(i|we)( have|'ve)? bisected\b|git bisect|\bbisect\w* (points|to|shows)"
    r"|\bproposed (fix|patch|solution)",
    r"false (positive|alarm)|\bspurious|packaging (bug|regression|mistake)",
    r"\bflaky\b|^DISABLED test|\[ci\]|\btest_\w+(\.py)? (fails|is failing)",
    r"\b(our|the|nightly) ci (job |run |build )?(is |has been |went |turned )?(red|broken)",
    r"\bfuzz(er|ing)\b|not (\w+ )?in the (release notes|changelog)",
    r"\blast (known )?(good|working) (build|nightly|commit)|\bfirst bad (build|nightly|commit)",
    r"\b(bug|fault|culprit|problem) (is|lies) (in|at) (the )?(line \d|[\w/]+[_.][\w(])",
    r"提(个|一个|交)? ?pr|误报|不是(普通|常见|一般|通常)的",
)
ABOUT_THE_MESSAGE = _any(
    rf"({_MESSAGE}|\bthe (message|error|hint)) (\w+ )?(is|was|could be|should be) (\w+ )?"
    rf"({_UNCLEAR}|wrong|improved|clearer|more (helpful|informative|specific|useful))",
    rf"{_UNCLEAR} (error|warning|message|hint)|\b(better|clearer|friendlier) (\w+ )?(error|message)",
    rf"\b(improv|revis|reword|clarif|rephras)\w* (the |this )?({_MESSAGE}|message|error)",
    r"\b(message|error|text|hint) (should|could|ought to) (\w+ )?(say|name|mention|include|tell|point|suggest"
    r"|print|show)|\bif (the|this) (error|message) (said|named|mentioned|told)",
    r"\b(message|error|traceback) (does ?n.t|does not|never) (say|tell|name|mention|point|show) (\w+ )?wh",
    r"\btypo in (the |an? )?(\w+ )?(message|error|warning)|\bmisspel(t|led)",
    r"\b(on purpose|deliberately|intentionally)\b.{0,80}\b(error|raises?|message|exception|got)\b",
    r"(报错|错误|提示)(信息|提示)?.{0,6}(误导|不友好|不清晰|不明确|不准确)|优化.{0,4}(报错|错误)(信息|提示)",
)
ASKS_FOR_A_CHANGE = _any(
    r"\b(please|(could|can|would) (you|we)( please)?) (add|expose|implement|document|publish|ship|pin|bump"
    r"|relax|loosen|rebuild|drop|consider)\b",
    r"\bwould be (\w+ )?(nice|good|better|useful|helpful|great) (to (have|add|support|expose|document)"
    r"|if (it|the|this|there|we))\b",
    r"\b(it|this|library|\w+er) (should|ought to) (\w+ )?(fall ?back|warn|validate|detect|catch|skip|retry"
    r"|fail (early|fast|gracefully))|\b(i|we)('d| would)? (propose|suggest (add|mak|chang)ing)\b",
    r"\b(docs|documentation|readme|guide|faq) (should|could|ought to) ",
    r"\b(is|are) (an? |any )?(\w+ ){0,4}planned\b|\bon the roadmap|\bwould help (us|a lot|others|new)",
    r"\bwould you (accept|be open|take a|welcome)|\bhow about (add|mak)ing|\b(i|we)('d| would) like (an? "
    r"(option|flag|way|switch)|to (request|propose|see))|有.{0,4}计划|什么时候(能|可以|会)?(支持|发布|适配)",
    r"(希望|建议)(官方|你们|作者)?(可以|能够?)?(增加|添加|加入|加上|支持|在文档)",
)
KNOWS_THE_CAUSE = _any(
    r"\b(i|we) (do |already |fully )?(know|understand) (why (this|it|that)|what causes|the (cause|reason|fix"
    r"|workaround)|how to (fix|avoid|work around|get around) (it|this|that))",
    r"\bnot (asking|looking) (for a (fix|workaround)|how to (fix|solve))"
    r"|\bis not my (question|problem|point)",
    r"\b(error|failure|oom|exception|that|which|this) (itself )?is (expected|intended|intentional)\b[^?]",
    r"\bfor (anyone|anybody|others|those) (else|who|hitting|running|searching)|\bfor the record\b",
    r"\bin case (it|this) helps (some|any|other)|\bmade (it|the error) (go away|disappear)"
    r"|^\W*(psa|solved)\b",
    r"\bthe (solution|fix) is as follows|\bjust curious|\bout of curiosity"
    r"|^\W*thanks?\W+(and|for) |\b(a |as )reference for|\bhope\w* (this|it) helps",
    r"\band (now )?(it|everything|training) (now (runs|works|trains)|(runs|works|trains)( fine)? now)[.,!]"
    r"|\band now it (runs|works|trains)( fine)?[.,!]|\b(only|just) (want|trying) to (understand|learn)",
    r"\b(it|this|training) (seems to |now )?(works?|runs?) (fine )?(now )?after (i )?(chang"
    r"|replac|remov|sett)",
    r"我(知道|明白|清楚)(是因为|原因|这是)|供(大家|后来)|记录一下|^\W*已解决",
)
_ALL_ADVICE = rf"(all|every|each)( of)?( the)? {_USUAL} {_ADVICE}"
USUAL_CURES_FAILED = _any(
    rf"\b(tried|followed|ruled out|been through|went through|applied) ({_ALL_ADVICE}|the {_USUAL} {_ADVICE})",
    rf"\b(none of )?the {_USUAL} {_ADVICE} ((do|does|did) ?(not|n't)|makes? no)"
    rf"|none of the {_USUAL} {_ADVICE}",
    r"(常见|常规)的?(解决)?(办法|方法|方案)都",
)
CODE_IS_VALID = _any(
    rf"\b(identical|same|exact) (code|script|call|model|function|inputs?|snippet) {_RUNS}"
    r" (fine )?(in eager|without|with|under|on (version|v?\d))|\bidentical code (runs|works)",
    r"\beager( mode)? (works|runs|returns|is fine|passes|succeeds|gives)|(works|fine|passes) (in|with) eager",
    r"\b(uncompiled|inductor|dynamo|aot_?autograd|aot_eager)\b|when compiled"
    r"|compiled (function|model|code|version)|\bin eager\b|torch\.(compile|export)\b",
    r"\b(is|a|this) regression\b[.:, ](in|from|since|introduced| )",
    r"\bshould (not (raise|throw|fail)|be (allowed|accepted|supported|valid|legal))"
    r"|\bis (\w+ )?(legal|valid) ",
    r"\b(is|looks like|seems like|seems to be|must be) a (\w+ )?bug (in|of|with|on)\b|\b(bug|fault) is in\b",
    r"\b(creat|allocat|buil|us)\w+ .{0,40}internally|\bhard.?codes\b|\bforgets to\b",
    r"\b(docs|documentation|docstring) (says?|states?|allows?|promises?|lists?)|\b(is|as) documented\b",
    r"\baccording to the (docs|documentation)|\bnumpy (accepts|allows|handles|supports)"
    r"|\binconsistent with\b",
    r"\b(all|every|both) (of )?(my |the )?(\w+ )?(inputs?|tensors?|arguments?|operands"
    r"|labels|indices|targets)"
    r" (is|are|were) (already )?(on|in range|within|valid)\b",
    r"\b(root cause|culprit) (is|seems|appears)|\b(i|we) (traced|tracked|narrowed) (it|this)\b",
    r"写死|硬编码|框架.{0,4}bug|动态图.{0,8}(正常|没问题)|定位到",
)
MEMORY_GROWS = _any(
    r"\bleak(s|ing|ed)?\b|\b(never|not) (freed|released)\b|泄[漏露]|(不|没有)释放",
    r"\b(memory|usage|vram|rss)\b.{0,40}\b(grows|rises|climbs|creeps|keeps (grow|increas|ris|climb)ing"
    r"|increases (by|with|every|each|steadily))|(一直|不断|持续|逐渐|异常)(增|涨|上升)|只增不减",
)
MOVED_ON = _any(
    r"\b(a new|the next|a different) (error|problem)",
    r"接着报|新的?问题|(修改|装好|解决)之?后.{0,12}(报错|错误|又)",
)
NOTHING_HELPED = _any(
    r"\b(even after (reduc|lower|decreas)\w+|no matter|none of (these|them)|(tried|set)\b.{0,80}, not work)",
    r"无论.{0,30}(都|同样|还是)",
)
TRIED = (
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

# Signs of someone who explains a defect or asks for a change, and the plea of someone who is stuck.
_TAGS = r"^(\[[^\]]*\]:? ?|[\w ]{1,16}: )*"
TITLE_IS_AN_ORDER = (
    rf"{_TAGS}(add|allow|avoid|bump|catch|change|choose|clarify|consider|delete|depend|deprecate|detect"
    r"|auto-\w+|document|don't|do not|drop|expose|fall back|guard|handle|keep|let|make|mention|migrate|mount"
    r"|move|offer|pin|prefer|print|provide|publish|raise|regenerate|relax|release|remove|rename|replace"
    r"|respect|restore|revert|say|set|ship|show|skip|stop|switch|unpin|update|use|validate|warn) [^?]*$"
    r"|^(建议|希望|补充|清理|增加|添加|移除|去掉|优化)"
)
# Nobody who is stuck starts with these, whatever follows.
TITLE_IS_A_TASK = (
    rf"{_TAGS}(catch|clarify|consider|deprecate|document|enhance|expose|guard|handle|improve|mention|prevent"
    r"|regenerate|relax|think about|unpin|warn) [^?]*$|\bgracefully\b"
)
TITLE_IS_A_COMPLAINT = (
    r"^\W*(usage|question|help)|error|fail|crash|problem|issue|\bnot\b|n't|cannot"
    r"|unable|\bbut\b|报错|失败|出错|无法|问题"
)
TITLE_IS_A_FINDING = (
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
TITLE_IS_A_SYMPTOM = (
    r"\w(error|exception) ?:|\bmy\b|keeps (on )?\w+ing|(uses|picks|stays? on) (only |the )*(cpu"
    r"|too|all|one|\d)"
    r"|(builds|downloads|goes) (but|fine|ok|and|then|out|oom|fail)"
)
STRONG_SIGNS = (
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
WEAK_SIGNS = (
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
PLEA = (
    r"\b(please|pls|can|could|any|need|kindly) (\w+ ){0,2}help|\bhelp me|\bhow (do|can|should|could) (i|we)\b"
    r"|\bhow to (fix|solve|resolve|deal)|\bwhat (am i|should i|do i|can i|did i)|\bdoing wrong"
    r"|\bany (ideas?|advice|suggestions?|hints?|way to (run|fix))|\b(i'm|i am) new|\bbeginner|\bnewbie"
    r"|\b(followed|following) the|\btutorial|\bmy (own|custom)\b|n't (know|understand) (why|what|how)"
    r"|\b(where|which) (should|do|can)\b|怎么|如何|请问|求助|求解|请教|新手|按照|自己的"
)
