"""The search's budget, and what each kind of work takes from it.

The unit is one traced step of student code. The other prices were fitted to measured processor time,
so that the budget comes to about three seconds of one core whatever it is spent on.
"""

BUDGET = 12_000_000
STEPS_IN_A_SECOND = BUDGET // 3
AFTER_FIRST_FIX = 1_000_000
"""How much more may go into looking for a better fix."""

TRIAL = 250
LIBRARY_CALL = 2
DATA_LIBRARY_CALL = 9
"""Such a call also spends time in compiled code."""
DATA_BYTES_IN_A_STEP = 25
TEST = 120
COMPILED_CHARACTER = 2
BLOCK = 6
PARSED_CHARACTER = 25
SURVEYED_CHARACTER = 40
PROPOSED_EDIT = 60
LONG_CALL = STEPS_IN_A_SECOND // 5
HANG = 300_000
OVERFLOW = 100_000
"""A run that used up its memory."""
UNPICKLED_BYTES_IN_A_STEP = 500
