"""What students believe about their bugs: their hypotheses on one exercise, grouped, and without names."""

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Iterator, Mapping
from dataclasses import dataclass
from statistics import mode
from typing import Literal

from hinttutor_ext.hub.insights.clustering import Terms, cluster
from hinttutor_ext.hub.insights.records import Belief, Subject, Work

MOST_QUOTES = 3
MAX_QUOTE_CHARACTERS = 240

Verdict = Literal["wrong", "unjudged", "right"]
_ORDER: tuple[Verdict, ...] = ("wrong", "unjudged", "right")
_NAME = re.compile(r"\w+(?:[-.@+]\w+)*")


@dataclass(frozen=True)
class Theory:
    verdict: Verdict
    students: int
    quotes: tuple[str, ...]
    """The most typical first."""


def most_puzzling(work: Work[list[Belief]], minimum: int) -> list[Subject]:
    """Exercises with hypotheses from enough students, those with the most wrong ones first."""
    wrong = {
        subject: sum(belief.warmth == "cold" for beliefs in by_student.values() for belief in beliefs)
        for subject, by_student in work.items()
        if sum(map(bool, by_student.values())) >= minimum
    }
    return sorted(wrong, key=lambda subject: -wrong[subject])


def theories_of(beliefs: Mapping[str, list[Belief]], names: Collection[str], minimum: int) -> list[Theory]:
    """Wrong theories first. No total goes with them, so what is withheld cannot be worked out."""
    said: defaultdict[Terms, list[tuple[str, Belief]]] = defaultdict(list)
    for student, held in beliefs.items():
        for belief in held:
            said[belief.terms].append((student, belief))
    folded_names = {name.casefold() for name in names}
    theories = []
    for members in _clusters(said):
        students = {student for terms in members for student, _ in said[terms]}
        if len(students) >= minimum:
            verdict = _verdict([belief for terms in members for _, belief in said[terms]])
            # Sorted, since the order of the rows is that of the students' names.
            texts = (
                mode(sorted(belief.text for _, belief in said[terms])) for terms in members[:MOST_QUOTES]
            )
            theories.append(
                Theory(verdict, len(students), tuple(_quote(text, folded_names) for text in texts))
            )
    return sorted(theories, key=lambda theory: (_ORDER.index(theory.verdict), -theory.students))


def _clusters(said: Mapping[Terms, list[tuple[str, Belief]]]) -> Iterator[list[Terms]]:
    """A right and a wrong theory about the same loop share most of their words, so they are kept apart."""
    sides: defaultdict[bool, dict[Terms, int]] = defaultdict(dict)
    for terms, sayings in said.items():
        sides[_verdict([belief for _, belief in sayings]) == "right"][terms] = len(sayings)
    for side in sorted(sides):
        yield from cluster(sides[side])


def _verdict(beliefs: list[Belief]) -> Verdict:
    """A theory can be right for one student's bug and wrong for another's, so the majority decides."""
    warmths = Counter(belief.warmth for belief in beliefs)
    wrong, right = warmths["cold"], warmths["warm"]
    return "wrong" if wrong > right else "right" if right > max(wrong, warmths["partly"]) else "unjudged"


def _quote(text: str, names: Collection[str]) -> str:
    def unless_a_name(word: re.Match[str]) -> str:
        return "[name]" if word[0].casefold() in names or "@" in word[0] else word[0]

    text = _NAME.sub(unless_a_name, " ".join(text.split()))
    return text if len(text) <= MAX_QUOTE_CHARACTERS else f"{text[:MAX_QUOTE_CHARACTERS]}\u2026"
