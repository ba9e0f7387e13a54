"""What must not be said about one bug, and whether a text says it in plain English.

The secret is worked out from the edits that would mend the bug. The harder a sentence presses, the less
of it the sentence may hold.
"""

import re
from dataclasses import dataclass
from functools import lru_cache

from hinttutor_ext.diagnosis.changes import Change, changes_between
from hinttutor_ext.diagnosis.records import Diagnosis
from hinttutor_ext.exercises.submission import Submission
from hinttutor_ext.hints.edits import is_small, read_edit
from hinttutor_ext.hints.guard.mood import CODE, VALUE, Mood, invites, mood_of, sentences
from hinttutor_ext.hints.lexicon import Phrases, code_words, edit_words, english, spoken, verbs
from hinttutor_ext.hints.prose import Prose, without_line_numbers
from hinttutor_ext.notebook.text import tokens

MAX_REFERENCE_TOKENS = 14
"""A reference that differs by more is another solution, and no edit of the student's."""

MIN_WORDS_IN_A_DESCRIPTION = 3
"""A plain statement with this many of the edit's words describes the mended code."""

_IN_ANY_HINT = frozenset(("columns", "rows", "errors", "values", "data", "names"))
"""Libraries have options of these names, and no hint on data can do without the words."""
_A_SYMPTOM = re.compile(rf"{VALUE}|\b(?:never|error|fail\w*|this kind)\b")
_ABOUT_THEIR_RUN = re.compile(rf"\byour?\b|{VALUE}|\b(?:never|not|error|fail\w*)\b")


@dataclass(frozen=True)
class Secret:
    changes: tuple[Change, ...] = ()
    added: frozenset[str] = frozenset()
    telling: Phrases = ()
    leaning: Phrases = ()
    operands: Phrases = ()
    """The ways to say each token that is added."""
    removed: Phrases = ()
    """The ways to say each token that is taken out."""
    new_names: Phrases = ()
    """The added names that the student has not met here, and that are no everyday words."""
    renamings: tuple[tuple[Phrases, Phrases], ...] = ()
    """The ways to say each name that is replaced, and the name that replaces it."""
    is_known: bool = False
    """A proven fix or the reference shows which edit is the right one."""
    is_over: bool = False
    """The checks pass, so a text may say how code ought to be."""


def secret_of(submission: Submission, diagnosis: Diagnosis) -> Secret:
    if diagnosis.status == "passed":
        return Secret(is_over=True)
    fixes = [_towards_reference(submission.code, submission.reference)]
    is_known = bool(fixes[0] or (diagnosis.fix and diagnosis.basis == "proven"))
    if diagnosis.fix:
        fixes += [diagnosis.fix.changes, *((change,) for change in diagnosis.fix.alternatives)]
    edits = [read_edit(changes) for changes in fixes if changes]
    changes = tuple(change for fix in fixes for change in fix)
    words = [words for edit in edits for words in edit.words]
    added = frozenset(token for edit in edits for token in edit.added)
    visible = (check.source for check in submission.checks if not check.hidden)
    met = Prose(" ".join((*tokens(submission.code), submission.task, *visible)))
    # With no edit to go by, or one that only stops a crash, any edit might be the right one.
    telling = words if is_known else edit_words().values()
    return Secret(
        changes=changes,
        is_known=is_known,
        added=added,
        telling=tuple(phrase for kind in telling for phrase in kind.telling),
        leaning=tuple(phrase for kind in words for phrase in kind.leaning),
        operands=tuple(phrase for token in added for phrase in spoken(token)),
        removed=tuple(phrase for edit in edits for token in edit.removed for phrase in spoken(token)),
        new_names=tuple(token for token in added if _is_new_name(token, met)),
        renamings=tuple(
            (spoken(old[0]), spoken(new[0]))
            for change in filter(is_small, changes)
            for old, new in change.replacements
            if len(old) == len(new) == 1 and old[0].isidentifier() and new[0].isidentifier()
        ),
    )


def _is_new_name(token: str, met: Prose) -> bool:
    is_everyday = token.lower() in english().function_words | english().common_words | _IN_ANY_HINT
    return token.isidentifier() and len(token) > 2 and not is_everyday and not met.mentions(token)


@lru_cache(maxsize=2)  # One hint makes several guards.
def _towards_reference(code: str, reference: str | None) -> tuple[Change, ...]:
    if not reference:
        return ()
    changes = changes_between(_flush(code), _flush(reference))
    if not all(map(is_small, changes)):
        return ()
    size = sum(max(len(old), len(new)) for change in changes for old, new in change.replacements)
    return changes if size <= MAX_REFERENCE_TOKENS else ()


def _flush(code: str) -> str:
    """The code with each depth as one space, since the reference may be indented in another style."""
    lines = [line.expandtabs() for line in code.split("\n")]
    widths = [len(line) - len(line.lstrip()) for line in lines]
    open_blocks, flushed = [0], []
    for line, width in zip(lines, widths, strict=True):
        if tokens(line):
            open_blocks = [*(outer for outer in open_blocks if outer < width), width]
        flushed.append(" " * (len(open_blocks) - 1) + line.strip())
    return "\n".join(flushed)


def prescribes(text: str, secret: Secret, names: frozenset[str], *, is_hint: bool) -> bool:
    """Whether the text, with its code and values masked, says the fix in words."""
    names = frozenset(map(str.lower, names))
    said = sentences(without_line_numbers(text))
    if is_hint and not any(map(invites, said)) and any(_lectures(sentence, secret) for sentence in said):
        return True
    return any(_gives_away(sentence, secret, names) for sentence in said)


def _lectures(sentence: str, secret: Secret) -> bool:
    """Whether it touches the edit, which a hint that leaves the student nothing to find out must not."""
    if secret.is_over or _A_SYMPTOM.search(sentence):
        return False
    return mood_of(sentence) > Mood.STATEMENT or Prose(sentence).mentions_any(
        secret.leaning + secret.operands + secret.removed
    )


def _gives_away(sentence: str, secret: Secret, names: frozenset[str]) -> bool:
    mood, prose = mood_of(sentence, names), Prose(sentence)
    if mood is Mood.PRESCRIPTION or prose.mentions_any(secret.new_names + secret.telling):
        return True
    if mood is Mood.OPEN_QUESTION or secret.is_over:
        return False
    if mood is Mood.STATEMENT:
        return _describes_the_edit(sentence, prose, secret)
    if mood is Mood.LEANING:
        return prose.mentions_any(secret.operands) or _joins_two(prose, secret.leaning, secret)
    return not secret.is_known or prose.mentions_any(
        (*secret.leaning, *secret.operands, *code_words().parts, CODE)
    )


def _joins_two(prose: Prose, words: Phrases, secret: Secret) -> bool:
    """Whether one of `words` comes with a second word of the edit, or with a piece of the program."""
    parts = tuple(part for part in code_words().parts if part != "line")
    return (
        prose.mentions_any(words)
        and prose.count(secret.leaning + secret.operands + secret.removed + parts) > 1
    )


def _describes_the_edit(sentence: str, prose: Prose, secret: Secret) -> bool:
    is_inquiry = sentence.partition(" ")[0] in verbs().inquiring | {"go"} and " that " not in sentence
    if is_inquiry or _ABOUT_THEIR_RUN.search(sentence):
        return False
    if any(prose.mentions_any(old) and prose.mentions_any(new) for old, new in secret.renamings):
        return not re.search(r"\d|\?$", sentence)
    if not sentence.endswith("?") and _joins_two(prose, secret.operands, secret):
        return True
    return prose.count(secret.leaning + secret.operands) >= MIN_WORDS_IN_A_DESCRIPTION
