"""Work that is partly done: some functions are written, and others are still blank."""

from dataclasses import replace

from hinttutor_ext.diagnosis.code.listing import Listing
from hinttutor_ext.diagnosis.code.names import defined_functions
from hinttutor_ext.diagnosis.trials.profile import Profile
from hinttutor_ext.exercises.starter import is_blank_function


def blank_lines_reached(listing: Listing, profile: Profile) -> dict[int, int]:
    """For each failing test that runs into a blank function, the line of that blank."""
    functions = (f for name, f in defined_functions(listing).items() if name != "__init__")
    blanks = {function.body[-1].lineno for function in functions if is_blank_function(function)}
    reached = {index: profile.coverage[index] & blanks for index in profile.failing}
    return {index: min(lines) for index, lines in reached.items() if lines}


def excusing(profile: Profile, tests: set[int]) -> Profile:
    """As though these had passed. They say nothing about the code that is written."""
    return replace(profile, scores=[1 if n in tests else score for n, score in enumerate(profile.scores)])
