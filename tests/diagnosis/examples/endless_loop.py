def countdown(start):
    total = 0
    while start > 0:
        total += start  # bug
    return total

assert countdown(3) == 6
assert countdown(5) == 15
