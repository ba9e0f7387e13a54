def squares(numbers):
    result = []
    for number in numbers:
        square = number * number
    result.append(square)  # bug
    return result

assert squares([1, 2, 3]) == [1, 4, 9]
assert squares([5]) == [25]
