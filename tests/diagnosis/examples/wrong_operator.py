def mean(values):
    total = sum(values)
    return total // len(values)  # bug

assert mean([1, 2]) == 1.5
assert mean([2, 4, 6]) == 4
