def last_digit(number):
    digit = number % 100  # bug
    return digit

assert last_digit(347) == 7
assert last_digit(58) == 8
assert last_digit(4) == 4
