"""The constructions in which English asks for a change. All match text from `prose.spelled_out`."""

import re


def _any_of(*patterns: str) -> re.Pattern[str]:
    return re.compile("|".join(f"(?:{pattern})" for pattern in patterns))


_ADVERB = (
    r"(?:just|also|now|then|first|next|please|maybe|perhaps|instead|still|always|(?!apply|multiply)\w{3,}ly)"
)
_ADVERBS = rf"(?:{_ADVERB} )*"
_AUXILIARY = r"(?:is|are|was|were|do|does|did|can|could|will|would|should|might|must|has|have)"

OPENER = re.compile(rf"^(?:(?:and|but|so|or|okay|ok|well|let us|do not|{_ADVERB}) )*")
"""What may stand before the verb of a command."""
CLAUSE_BREAK = re.compile(r"[,;:]\s+|\s[-\N{EN DASH}\N{EM DASH}]+\s|\N{EM DASH}|\s(?:and )?then\s")
OBJECT = re.compile(
    r"(?:the|an?|your|its?|them|that|this|these|those|both|each|every|one|two|line|rid|off|out|up|_code_)\b"
)
"""What follows a verb in a command, and hardly ever a noun that opens a sentence."""
PREDICATE = re.compile(rf"(?:{_AUXILIARY}|of)\b")
THIRD_PERSON = re.compile(r"\w{2,}[^sui]s\b(?<!its)")

OPEN_QUESTION = _any_of(
    r"(?:^|[,;:] )(?:\w+ )?(?:what|which|why|how|who)\b",
    rf"(?:^|[,;:] )(?:\w+ )?(?:when|where)(?: \w+)? {_AUXILIARY}\b(?! not)",
    rf"\b(?:what|which) (?:\w+ )?{_AUXILIARY}\b",
)

LOOKING = _any_of(
    r"(?:start|begin) (?:by|there|here|small|with your)\b",
    r".*\b(?:console|terminal|interpreter|shell|debugger)\b",
    r"(?:start|begin) (?:with|from|at) (?:\S+ ){0,3}(?:example|question|exercise|case|input|task|result)\b",
    r"(?:write|put|set|jot|break) (?:\w+ ){0,3}(?:down|aside)\b(?! by)",
    r"(?:break|split) .* into (?:\w+ )?(?:pieces|parts|steps)\b|pull up\b|take the \w+ ['\d]",
    r"write (?:\w+ )?out\b|add up\b|go (?:over|through|back)\b",
    r".*\b(?:by hand|on paper|in (?:your own |plain )?words|aloud|(?:new|spare|another|scratch) cell)\b",
    r"take (?:a |another |your )?(?:\w+ )?(?:look|moment|time|step|input|example|case|_value_)\b",
    r"keep (?:track|going|in mind|an? (?:eye|finger)|at it|that|looking|thinking)\b",
    r"(?:use|add|put|insert|make) (?:\w+ ){0,2}(?:print|table|trace|debugger|prediction|note)",
    r"\w+ (?:me|us|yourself|what|which|how|where|why)\b",
    r"\w+ (?:the |an? |your )?(?:\w+ )?(?:input|example)s?\b(?! (?:line|call|statement))",
    r"(?:call|pass|use|enter|give|feed|test|start|begin|store|save) (?:\w+ ){0,3}_value_",
    r"(?:call|test) (?:it|(?:the|your) (?:function|code)) (?:with|on)\b",
    r"make sure you (?:understand|know|can)\b",
    r"compare .*\b(?:task|expected|description|wording|result|output)\b",
    r"count (?:\w+ ){0,3}(?:passes|times|iterations|comparisons|calls|steps|items|names)\b",
)
"""Commands that start like an edit and are about looking."""
STUDYING = _any_of(
    r"\b(?:task|example|cell|finger|experiment|tally|at a time|slowly|apart|for (?:now|later|a moment))\b",
    r"^(?:start|begin|use|take) (?:\w+ ){0,4}(?:small|simpl|short|single|tiny)(?:e|er|est)?\b",
    r"\band print\b",
)
"""What a command speaks of when it may be about how to study the bug."""
ON_THE_INPUT = re.compile(r"\b(?:(?:failing|your own) test|test (?:list|case|data|input))\b")
"""Any command may be about this, since to change a test mends nothing."""
GENERAL_TRUTH = re.compile(r"(?:an?|every|each|any) (?!_code_)(?:\w+ ){1,2}(?:must|needs|has to)\b")

SUGGESTION = _any_of(
    r"\b(?:how|what) about (?:\w+ing|an? (?!empty|list|string|negative)|_code_|just\b)",
    r"\bwhy (?:not\b(?!\?)|do not you\b|is not there\b)",
    r"\b(?:option|way|idea|thing to do) (?:\w+ )?is to\b|\bis called for\b|\bis the (?:one|way) to\b",
    r"(?:^|, )(?:would|should|could) not\b",
    r"\b(?:is there (?:a|any)|any) reason\b.*\bnot\b",
    r"^(?!wh|how|.*\b(?:example|experiment|trac|paper)).*\b(?:would|will|might|could)\b.*"
    r"\b(?:help|fix|solve|work|better|suffice|do the (?:trick|job)|be enough)\b(?! (?:you|me|out|to))",
    r"^(?:did|do) (?:not )?you (?:\w+ )?(?:mean|intend) (?:to (?:write|use|type|put)|_code_)",
    r"\byou (?:\w+ )?meant\b(?! *[.?,]| (?:it|that|for|by)\b)(?<!what you meant)(?<!than you meant)",
    r"\bthe (?:fix|solution|remedy|trick|cure|correction) (?:is|would)\b",
    r"\b(?:is|be) (?:the|its|your) (?:fix|solution|remedy|cure|replacement)\b|\bdoes the (?:job|trick)\b",
    r"\b(?:working|correct|fixed|corrected) (?:version|code|program|solution)\b",
    r"\ball (?:you|it) (?:need|take)",
    r"(?:^|[,;:] (?:and |but |so )?|\bis the \w+ )you want\b(?! to (?:know|see|find|look|check))[^?]*$",
    r"\b(?:fixes|solves|repairs|cures) (?:it|this|that|the (?:bug|problem))\b",
)
SUPPOSITION = re.compile(r"\b(?:what if|happens? if|suppose|imagine (?:if|that)|if .* (?:were|instead))\b")
COUNTERFACTUAL = re.compile(r"\b(?:what if|would happen if|if .* (?:were|instead))\b")
OTHER_INPUT = _any_of(
    r"\b(?:is|are|has|have|contains|were|was|had) (?:\w+ )?(?:empty|negative|_value_|no)\b",
    r"\bif the (?:input|user|caller)\b",
)
PRESENT_STATE = re.compile(r"\bif (?:\w+ ){1,4}(?:is|are|has)\b")

OBLIGATION = _any_of(
    r"\b(?:should|must|ought|needs?|needed|requires?|belongs?|lacks?|deserves?)\b",
    r"\b(?:(?<!you )(?<!\bi )would(?! be (?:useful|helpful|good) to)|(?:has|have|got) to)\b",
    r"\b(?:(?:meant|supposed) to|is (?:what|where|how)|(?<!what )you want(?:ed)?)\b",
    r"\b(?:is wanted|will do|calls for an?|is missing an?)\b",
    r"\bthe (?:right|correct|proper) (?!answer|result|output|track|place to look)\w+ (?:\w+ ){0,3}is\b",
    r"\bis the (?:right |correct |proper )?\w+ (?:to use|for (?:this|the job|that))\b",
    r"^(?:(?:could|might)(?!.* ever )|(?:why )?(?:is|are|does|do) not)\b",
    r"^(?:did|do) you (?:\w+ )?(?:mean|intend|want) to\b",
)
CONTRAST = re.compile(
    r"\b(?:instead|rather than|in place of|wants|want an?|whereas)\b|, (?:not|but an?) \w+|^is there an?\b"
)
ACT_AS_SUBJECT = re.compile(
    r"(?:^|[,;:] (?:and |so |but )?)(?!\w*thing|string|missing|according|during)"
    r"(?=(\w{2,}ing\b(?! \w+[^s]s (?:at|from|in)\b).*))"
)
"""As in "adding one gives the last term"."""
EMBEDDED_QUESTION = re.compile(r"\b(?<!is )(?:what|which|where|when|why|how|whether)\b.*")
ABOUT_THE_RESULT = _any_of(
    r"(?:\b(?:result|answer|output)|_value_) (?:\w+ )?(?:should|must|would|\w+ to) (?:be|give)\b",
    r"\b(?:should|to) (?:be|give|return|produce|get) _value_",
    r"\bthe (?:check|test|task)s? (?:expects?|wants?)\b",
    r"\b(?:gives|returns|got|get|produces) (?:\S+|'[^']*'),? (?:instead of|rather than|not)\b",
)

ASKED_OF_YOU = re.compile(
    r"\b(?:(?:can|could|would|will|should|might) (?:not )?(?:you|we)"
    r"|(?:you|we) (?:\w+ )?(?:can|could|should|must|might|may|(?:need|have|want|ought|forgot) to)"
    r"|(?:remember|forget|sure|try|help|better) to|suggest|recommend)"
    rf" (?:want to )?{_ADVERBS}(?=(\w+.*))"
)
TRYING = re.compile(
    rf"\b(?:try|tried|consider(?:ed)?|(?:think|thought) (?:about|of)|happens after) {_ADVERBS}(\w+ing\b.*)"
)
HAVE_YOU = re.compile(r"^(?:have|did) you (?:tr(?:y|ied) )?(?!tr[iya]|look|check|print|read|notic|see|test)")
"""Asks whether something other than looking was done."""
IF_YOU = re.compile(rf"\b(?:if|suppose|imagine) (?:you|we) (?:were to )?{_ADVERBS}(\w+.*)")
