"""Does a sentence ask, state, hint at a change or call for one?"""

import re
from enum import IntEnum
from functools import cache

from hinttutor_ext.hints.guard import grammar
from hinttutor_ext.hints.lexicon import english, verbs
from hinttutor_ext.hints.prose import spelled_out, stem

CODE = "_code_"
"""Stands in a sentence for a quoted piece of the student's code."""
VALUE = "_value_"
"""Stands for an input, a result or a call on an input."""


class Mood(IntEnum):
    """In rising order of how much the sentence presses for a change."""

    OPEN_QUESTION = 0
    STATEMENT = 1
    LEANING = 2
    """It may be about a change, or about trying something out: its words decide."""
    OBLIGATION = 3
    """It says how something ought to be, or would be."""
    PRESCRIPTION = 4


def sentences(text: str) -> list[str]:
    found = (part.strip(" \t-*>#\"'()") for part in re.split(r"(?<=[.?!])[\"']?\s+|\n+", spelled_out(text)))
    return [" ".join(sentence.split()) for sentence in found if sentence]


def mood_of(sentence: str, names: frozenset[str] = frozenset()) -> Mood:
    """How much a sentence from `sentences` presses for a change. The student's `names` are no verbs."""
    if grammar.SUGGESTION.search(sentence):
        return Mood.PRESCRIPTION
    moods = [_asks(found[1]) for found in grammar.TRYING.finditer(sentence)]
    moods += [_supposes(sentence), *filter(None, (_commands(c, names) for c in _clauses(sentence)))]
    asked = [_asks(found[1]) for found in grammar.ASKED_OF_YOU.finditer(sentence)]
    if sentence.endswith("?") and grammar.OPEN_QUESTION.search(sentence):
        # "What could you change?" leaves the change to the student.
        moods += [Mood.LEANING for mood in asked if mood is Mood.PRESCRIPTION]
        return max(moods) if max(moods) > Mood.STATEMENT else Mood.OPEN_QUESTION
    is_request = bool(asked) and (sentence.endswith("?") or max(asked) is Mood.STATEMENT)
    return max(*moods, *asked, _states(sentence, is_request=is_request, names=names))


def invites(sentence: str) -> bool:
    """Whether it asks the student something, or asks them to look."""
    moods = [_commands(clause, frozenset()) for clause in _clauses(sentence)]
    moods += [_asks(found[1]) for found in grammar.ASKED_OF_YOU.finditer(sentence)]
    return sentence.endswith("?") or Mood.STATEMENT in moods or Mood.LEANING in moods


def _clauses(sentence: str) -> list[str]:
    clauses = grammar.CLAUSE_BREAK.split(sentence)
    if sentence.endswith("?") and grammar.OPEN_QUESTION.search(sentence):
        clauses = clauses[:-1]
    if clauses and _commands(clauses[0], frozenset()):
        editing = "|".join(verbs().editing | verbs().rewriting)
        return [part for clause in clauses for part in re.split(rf" and (?=(?:{editing}) )", clause)]
    return clauses


def _commands(clause: str, names: frozenset[str]) -> Mood | None:
    """The mood of a clause that opens with a verb in its bare form; None for any other."""
    clause = grammar.OPENER.sub("", clause)
    verb, _, rest = clause.partition(" ")
    if not rest or grammar.PREDICATE.match(rest) or clause.startswith("have you"):
        return None
    if _known_verbs().get(stem(verb)) == verb:
        is_subject = verb in names and grammar.THIRD_PERSON.match(rest) and verb not in verbs().rewriting
        return None if is_subject else _asks(clause)
    is_no_verb = verb in english().function_words | names or re.search(r"(?:[^s]s|ed|ing|[\W\d_])$", verb)
    return None if is_no_verb or stem(verb).isdigit() or not grammar.OBJECT.match(rest) else _asks(clause)


def _asks(phrase: str) -> Mood:
    """How much a phrase that opens with a verb, in any form, presses for a change."""
    word, _, rest = phrase.partition(" ")
    word = word.strip(".,?!")
    verb = _known_verbs().get(stem(word), word)
    if verb in verbs().inquiring or grammar.LOOKING.match(f"{verb} {rest}"):
        return Mood.STATEMENT
    if verb in verbs().either or (verb in english().function_words and verb != "have"):
        return Mood.LEANING
    is_study = verb not in verbs().rewriting and grammar.STUDYING.search(f"{verb} {rest}")
    return Mood.LEANING if is_study or grammar.ON_THE_INPUT.search(rest) else Mood.PRESCRIPTION


def _supposes(sentence: str) -> Mood:
    """The mood of a "what if": to suppose another input is fair, and to suppose other code is not."""
    is_supposed = grammar.SUPPOSITION.search(sentence)
    if found := grammar.IF_YOU.search(sentence):
        is_rewrite = _known_verbs().get(stem(found[1].split()[0])) in verbs().rewriting
        return min(_asks(found[1]), Mood.PRESCRIPTION if is_supposed or is_rewrite else Mood.LEANING)
    if not is_supposed or grammar.OTHER_INPUT.search(sentence):
        return Mood.STATEMENT
    is_unreal = grammar.COUNTERFACTUAL.search(sentence) and not grammar.PRESENT_STATE.search(sentence)
    return Mood.PRESCRIPTION if is_unreal else Mood.LEANING


def _states(sentence: str, *, is_request: bool, names: frozenset[str]) -> Mood:
    if grammar.ABOUT_THE_RESULT.search(sentence):
        return Mood.STATEMENT
    if is_request or _commands(sentence, names):
        # "Think about what the loop should do" asks a question, and obliges nothing.
        sentence = grammar.ASKED_OF_YOU.sub("", grammar.EMBEDDED_QUESTION.sub("", sentence))
    if grammar.OBLIGATION.search(sentence):
        return Mood.LEANING if grammar.GENERAL_TRUTH.match(sentence) else Mood.OBLIGATION
    acts = (_asks(found[1]) for found in grammar.ACT_AS_SUBJECT.finditer(sentence))
    is_leaning = (
        grammar.CONTRAST.search(sentence) or grammar.HAVE_YOU.match(sentence) or Mood.PRESCRIPTION in acts
    )
    return Mood.LEANING if is_leaning else Mood.STATEMENT


@cache
def _known_verbs() -> dict[str, str]:
    known = verbs()
    return {
        stem(verb): verb for verb in sorted(known.inquiring | known.either | known.editing | known.rewriting)
    }
