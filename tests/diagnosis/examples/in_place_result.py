def smallest_two(numbers):
    numbers = numbers.sort()  # bug
    return numbers[:2]

assert smallest_two([5, 1, 4]) == [1, 4]
