"""Failing cells that students have theories about."""

SUM = """\
def sum_to_n(n):
    total = 0
    if n < 0:
        return None
    for i in range(1, n):
        total += i
    return total
assert sum_to_n(0) == 0
assert sum_to_n(3) == 6
assert sum_to_n(5) == 15
"""
EVENS = """\
def evens(numbers):
    found = []
    for number in numbers:
        if number % 2 == 0:
            found + [number]
    return found
assert evens([1, 2]) == [2]
assert evens([4, 5, 6]) == [4, 6]
"""
LARGEST = """\
def largest(numbers):
    big = 0
    for number in numbers:
        if number > big:
            big = number
    return big
assert largest([1, 5, 2]) == 5
assert largest([-3, -1]) == -1
assert largest([-7, -9]) == -7
"""
PAIRS = """\
def pairs(items):
    count = 0
    for item in items:
        count += 1
    for i in range(1, len(items) - 1):
        count += i
    return count
assert pairs([5, 6, 7]) == 6
assert pairs([1, 2, 3, 4]) == 10
"""
NONE = """\
import pandas as pd
df = pd.DataFrame({"town": ["Oban", "Uig", "Ayr"], "mm": [80, None, 64]})
df = df.dropna(inplace=True)
print(df["mm"].mean())
"""
GOALS = """\
import pandas as pd
teams = pd.DataFrame({"Team": ["Oban", "Uig"], "Goals": [4, 7]})
print(teams["Goal"].sum())
"""
POWER = """\
def square(n):
    return n ^ 2
assert square(3) == 9
assert square(5) == 25
"""
APPEND = """\
def doubled(numbers):
    out = []
    for number in numbers:
        out = out.append(2 * number)
    return out
assert doubled([1, 2]) == [2, 4]
"""
SCORES = """\
def total(scores):
    result = 0
    for i in scores:
        result += scores[i]
    return result
assert total([7, 9]) == 16
assert total([5]) == 5
"""
