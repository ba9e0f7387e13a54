def sum_to_n(n):
    total = 0
    for i in range(1, n):  # bug
        total += i
    return total

assert sum_to_n(1) == 1
assert sum_to_n(4) == 10
assert sum_to_n(10) == 55
