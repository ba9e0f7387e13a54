"""Finds what each claim in a sentence is about, and has it tested on the run.

A claim is tested only where it is plain what it is about: a wrong guess at that would deny something true.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from hinttutor_ext.hints.lexicon import english
from hinttutor_ext.hints.listening.ideas import ideas, wordings_of
from hinttutor_ext.hints.listening.observed import Observed
from hinttutor_ext.hints.listening.probes import TESTS, Finding, Test
from hinttutor_ext.hints.listening.sentence import Mention, Statement
from hinttutor_ext.hints.prose import stem

_REACH = 3
"""How many words may stand between a claim and its subject."""
_IN_A_PHRASE = re.compile(r"\w (?:in|of|from|inside) (?:the|my)$")
"""As in "one figure in the array is wrong", which claims nothing of the array."""
_BY_POSITION = {"outer": slice(1), "first": slice(1), "second": slice(1, 2), "inner": slice(-1, None)}
_TYPES_BY_NOUN = {
    "list": ("list",),
    "string": ("str",),
    "array": ("ndarray",),
    "dict|dictionary": ("dict",),
    "table|dataframe": ("DataFrame", "Table"),
}


@dataclass(frozen=True)
class Claim:
    """A statement, with what the run says of each thing that it could be about."""

    statement: Statement
    findings: tuple[tuple[Mention | None, Finding], ...]

    @property
    def holds(self) -> bool | None:
        """None where that depends on which is meant."""
        answers = {finding.holds for _, finding in self.findings}
        return answers.pop() if len(answers) == 1 else None

    @property
    def is_passing(self) -> bool:
        """Whether it is known to be so at only one point of the run."""
        return any(finding.fact.endswith("_once") for _, finding in self.findings)


def claims_in(seen: Observed, lines: set[int]) -> list[Claim]:
    """`lines` are those that the student has given, which may tell two loops apart."""
    found: dict[tuple[tuple[Mention | None, Finding], ...], Claim] = {}
    for statement in filter(lambda one: _is_plain(seen, one), seen.sentence.statements):
        test = TESTS[str(ideas()[statement.idea].test)]
        subjects = _subjects(seen, statement.span, test, lines)
        checked = ((mention, test.check(seen, mention.term if mention else None)) for mention in subjects)
        if findings := tuple((mention, finding) for mention, finding in checked if finding):
            found.setdefault(findings, Claim(statement, findings))
    return list(found.values())


def _is_plain(seen: Observed, statement: Statement) -> bool:
    """Whether it is asserted in one clause, is no name from the code, and is not narrowed by what follows."""
    idea, sentence, span = ideas()[statement.idea], seen.sentence, statement.span
    if not (idea.test and statement.strength == "claims" and statement.is_asserted):
        return False
    is_narrowed = any(
        after.start == span.stop for phrase in idea.unless_before for after in sentence.prose.spans(phrase)
    )
    is_in_two_clauses = not set(wordings_of("resuming")).isdisjoint(
        sentence.prose.words[span.start : span.stop]
    )
    return not (is_narrowed or is_in_two_clauses) and not any(
        m.is_literal and m.span == span for m in sentence.mentions
    )


def _subjects(seen: Observed, span: range, test: Test, lines: set[int]) -> list[Mention | None]:
    """All that the nearest name or noun can stand for. None stands for the program as a whole."""
    words = seen.sentence.prose.words
    mentions = [m for m in (*seen.sentence.mentions, *_nouns(seen)) if m.term.kind in test.subjects]
    near = [m for m in mentions if m.term.kind == "loop" or _is_linked(words, m, span)]
    if not near:
        everyday = english().function_words | english().common_words
        before = words[max(span.start - _REACH, 0) : span.start]
        is_general = all(word in everyday or word.removesuffix("s") in everyday for word in before)
        return [None] if is_general or not test.subjects else []
    nearest = min(near, key=lambda m: (m.span.start >= span.stop, abs(m.span.start - span.start)))
    rivals = list({m.term: m for m in near if m.span.start == nearest.span.start}.values())
    word_before = words[nearest.span.start - 1]
    beside = [word_before, *words[nearest.span.stop : nearest.span.stop + 1]]
    for narrowed in (
        [m for m in rivals if m.term.text.lower() == words[m.span.start]],
        [m for m in rivals if m.term.lines & lines],
        [m for m in rivals if m.term.kind in {"label" if word == "column" else word for word in beside}],
        [m for m in rivals if m.is_exact],
        sorted(rivals, key=lambda m: min(m.term.lines))[_BY_POSITION.get(word_before, slice(0))],
        [m for m in rivals if seen.is_the_result(m.term)],
    ):
        rivals = [m for m in rivals if m in narrowed] or rivals
    return [*rivals]


def _is_linked(words: list[str], mention: Mention, claim: range) -> bool:
    """Whether a name stands within the claim, or with only small words between them."""
    if not (mention.is_literal or mention.term.kind == "keyword"):
        return False
    if mention.span.start in claim:
        return mention.span.start not in (claim.start, claim.stop - 1)
    is_before = mention.span.start < claim.start
    if is_before and _IN_A_PHRASE.search(" ".join(words[: mention.span.start])):
        return False
    between = words[mention.span.stop : claim.start] if is_before else words[claim.stop : mention.span.start]
    links = set(map(stem, wordings_of("links_back" if is_before else "links_ahead")))
    return len(between) <= _REACH and links.issuperset(map(stem, between))


def _nouns(seen: Observed) -> Iterator[Mention]:
    """The variables that words such as "the list" may mean."""
    for noun, types in _TYPES_BY_NOUN.items():
        for span in seen.sentence.prose.spans(f"the|my|this {noun}"):
            for term in seen.fault.terms:
                if term.kind == "variable" and any(v.sketch.type in types for v in seen.values(term)):
                    yield Mention(term, range(span.start + 1, span.stop), is_exact=False, is_literal=True)
