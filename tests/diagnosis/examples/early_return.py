def has_negative(numbers):
    for number in numbers:
        if number < 0:
            return True
        else:
            return False  # bug

assert has_negative([-1, 2])
assert has_negative([1, -2])
assert has_negative([1, 2]) is False
