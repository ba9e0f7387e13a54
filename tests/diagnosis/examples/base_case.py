def power_of_two(n):
    return 2 * power_of_two(n - 1)  # bug

assert power_of_two(3) == 8
assert power_of_two(5) == 32
