def is_even(number):
    if number % 2 == 0  # bug
        return True
    return False

assert is_even(4)
assert not is_even(7)
