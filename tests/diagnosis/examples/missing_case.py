def share(sweets, children):
    each = sweets // children  # bug
    return each

assert share(12, 4) == 3
assert share(25, 2) == 12
assert share(5, 0) is None
