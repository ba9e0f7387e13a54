def adds_up(first, second, total):
    return first + second == total  # bug

assert adds_up(0.1, 0.2, 0.3)
assert not adds_up(0.1, 0.2, 0.4)
assert not adds_up(0.5, 0.5, 0.9)
assert adds_up(0.5, 0.25, 0.75)
