def midpoint(low, high):
    middle = low + high / 2  # bug
    return middle

assert midpoint(10, 20) == 15
assert midpoint(4, 40) == 22
