"""Lists the clues in an account: its words, what each refers to, and the signs of the fault beside them."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import pairwise

from hinttutor_ext.hints.lexicon import english, everyday_forms
from hinttutor_ext.hints.listening.account import Account
from hinttutor_ext.hints.listening.fault import Fault, Fit, Nearness
from hinttutor_ext.hints.listening.ideas import ideas, kindred_words, wordings_of
from hinttutor_ext.hints.listening.sentence import Mention
from hinttutor_ext.hints.prose import stem

Clues = dict[str, set[str]]
"""Under `GENERAL`, what any sentence may have. Under each sign of the fault, the sentence's words."""

GENERAL = ("outline", "words", "roles")

_FILLERS = frozenset(("the", "a", "an", "i", "my", "me", "it", "this", "that", "think", "mayb", "just"))
"""Stems that tell how a student writes, and not what they mean."""
_REACH = 2
_OF_ONE_PROGRAM = re.compile(r"swap:|token:(?:~|.['\d])")
"""A sign that holds a text or a number could be used to try out guesses at the fix."""


def clues_in(account: Account) -> Clues:
    stems = [stem(word) for word in account.sentence.prose.words]
    own = {n for _, m in account.named if m.is_exact and not m.term.is_code for n in m.span}
    plain = {word for position, word in enumerate(stems) if position not in own} - _FILLERS
    senses = plain.union(*(_senses().get(word, ()) for word in plain))
    return {
        "outline": set(_outline(account)),
        "words": _in_pairs(_without_names(account, stems)),
        "roles": set(_in_context(_roles(account, stems), stems)),
        **{sign: {"", *senses} for sign in account.fault.signs if not _OF_ONE_PROGRAM.match(sign)},
    }


def _outline(account: Account) -> Iterator[str]:
    """What holds of the sentence as a whole."""
    fault, stated, sentence = account.fault, account.stated(Fit.CLOSE), account.sentence
    taken = {position for one in (*stated, *account.stated(Fit.LOOSE)) for position in one.span}
    rivals = [s for s in account.stated(Fit.NONE) if taken.isdisjoint(s.span)]
    rivals = [s for s in rivals if s.span.start not in sentence.effect]
    cues = {s.span.start for s in account.fitting if taken.isdisjoint(s.span)}
    named = {nearness for nearness, _ in account.named}
    exact = sorted((m.span.start, nearness) for nearness, m in account.named if m.is_exact)
    yield from (
        f"states the {s.partition(':')[0]}" for one in stated for s in ideas()[one.idea].signs & fault.signs
    )
    yield from (f"cue {count}" for count in range(1, min(len(cues), 3) + 1))
    yield from (f"is first about {nearness.name}" for _, nearness in exact[:1])
    yield from (
        f"blames other {'code' if m.term.is_code else 'data'}" for m in account.suspects if m.is_exact
    )
    whether = {
        "any sentence": True,
        "after the fix": fault.is_over,
        "states the cause": stated,
        "states it in a phrase": any(len(one.span) > 1 for one in stated),
        "states it twice": any(a.span.stop <= b.span.start for a in stated for b in stated),
        "states another cause": rivals,
        "states another in a phrase": any(len(one.span) > 1 for one in rivals),
        "claims another cause": any(one.strength == "claims" for one in rivals),
        "names the old and the new": {Nearness.CHANGED, Nearness.PUT_IN} <= named,
        "is refuted": account.refuted,
        "is confirmed": account.confirmed,
        "is backwards": account.is_backwards,
    }
    yield from (clue for clue, is_so in whether.items() if is_so)


def _part_played(nearness: Nearness, mention: Mention) -> str:
    return f"{nearness.name}_{'CODE' if mention.term.is_code else 'DATA'}{'' if mention.is_exact else '?'}"


def _without_names(account: Account, stems: list[str]) -> list[str]:
    """The words, with each name from the code replaced by the part that it plays in the fault."""
    words = dict(enumerate(stems))
    for nearness, mention in account.named:
        if mention.is_exact or nearness >= Nearness.CHANGED:
            words |= dict.fromkeys(mention.span, "") | {mention.span.start: _part_played(nearness, mention)}
    return [word for word in words.values() if word and word not in _FILLERS]


def _in_pairs(words: list[str]) -> set[str]:
    return {*words, *map(" ".join, pairwise(words))}


def _roles(account: Account, stems: list[str]) -> list[set[str]]:
    """For each word, where else it is found: in the code, the change, the error, a check or an idea."""
    sources, function_words = _sources(account.fault), set(map(stem, english().function_words))
    roles = [
        set() if word in function_words else {role for role, words in sources.items() if word in words}
        for word in stems
    ]
    for nearness, mention in account.named:
        for position in mention.span:
            roles[position].add(_part_played(nearness, mention))
    for statement in account.sentence.statements:
        if statement.strength != "cues":
            roles[statement.span.start].add(f"IDEA_{account.fit(statement).name}")
    return roles


def _sources(fault: Fault) -> dict[str, set[str]]:
    outcome, code = fault.diagnosis.outcome, fault.listing.text
    error, failures = outcome.first_error, [check for check in outcome.failures if not check.hidden]
    got, expected = _stems(c.got for c in failures), _stems(c.expected for c in failures)
    put_in, taken_out = _ways_to_say(fault.means), _ways_to_say(fault.removed)
    return {
        "PUT_IN": put_in - taken_out,
        "TAKEN_OUT": taken_out - put_in,
        "ERROR": _stems([error.kind, error.message] if error else []),
        "COMMENT": _stems(re.findall(r'#.*|""".*?"""', code)),
        "GOT": got - expected,
        "EXPECTED": expected - got,
        "INPUT": _stems(check.call for check in failures) - _stems([code]),
    }


def _stems(texts: Iterable[str | None]) -> set[str]:
    return set(map(stem, re.findall(r"[a-z]+|\d+(?:\.\d+)?", " ".join(filter(None, texts)).lower())))


def _ways_to_say(tokens: set[str]) -> set[str]:
    forms = (form for token in tokens for form in (token.lower(), *everyday_forms(token, is_code=True)))
    return {stem(word) for form in forms if " " not in form for word in form.split("|")}


def _in_context(roles: list[set[str]], stems: list[str]) -> Iterator[str]:
    """Each role alone, beside its neighbours, and after a word such as "should" that is still in force."""
    turning, resuming = (set(map(stem, wordings_of(kind))) for kind in ("turning", "resuming"))
    mood = "is"
    for position, word in enumerate(stems):
        mood = word if word in turning else "is" if word in resuming else mood
        for role in roles[position]:
            yield from (role, f"{mood}: {role}")
            for other in range(max(position - _REACH, 0), min(position + _REACH + 1, len(stems))):
                neighbours = {stems[other], *roles[other]} - _FILLERS if other != position else ()
                yield from (f"{role} {other - position:+} {neighbour}" for neighbour in neighbours)


@cache
def _senses() -> dict[str, list[str]]:
    """For a stem, the groups of kindred words that it is in."""
    senses = defaultdict(list)
    for group in kindred_words():
        for word in set(map(stem, group)):
            senses[word].append(f"~{group[0]}")
    return dict(senses)
