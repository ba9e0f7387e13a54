def initials(names):
    letters = ""
    for name in names:
        letters += name[0]
    return leters  # bug

assert initials(["red", "green", "blue"]) == "rgb"
