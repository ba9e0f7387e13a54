def contains(items, wanted):
    found = False
    for item in items:
        if item == wanted:
            found == True  # bug
    return found

assert contains([1, 2], 2)
assert not contains([1, 2], 3)
