def first_pair(numbers, target):
    pair = None
    for i in range(len(numbers)):
        for j in range(i + 1, len(numbers)):
            if numbers[i] + numbers[j] == target:
                pair = (numbers[i], numbers[j])
                break  # bug
    return pair

assert first_pair([1, 2, 3, 4], 5) == (1, 4)
assert first_pair([5, 3, 7, 1], 8) == (5, 3)
assert first_pair([1, 2], 9) is None
