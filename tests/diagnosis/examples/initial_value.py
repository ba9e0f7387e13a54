def product(numbers):
    result = 0  # bug
    for number in numbers:
        result *= number
    return result

assert product([2, 3, 4]) == 24
assert product([5]) == 5
