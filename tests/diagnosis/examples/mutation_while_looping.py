def without_negatives(numbers):
    for number in numbers:  # bug
        if number < 0:
            numbers.remove(number)
    return numbers

assert without_negatives([1, -2, 3]) == [1, 3]
assert without_negatives([-1, -2, 3]) == [3]
