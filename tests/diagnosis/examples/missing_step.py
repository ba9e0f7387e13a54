def distance(start, end):
    gap = end - start
    return gap  # bug

assert distance(10, 25) == 15
assert distance(40, 10) == 30
