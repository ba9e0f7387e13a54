def grade(score):
    if score >= 90:
        letter = "A"
    if score >= 75:  # bug
        letter = "B"
    else:
        letter = "C"
    return letter

assert grade(95) == "A"
assert grade(80) == "B"
assert grade(40) == "C"
