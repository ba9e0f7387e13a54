def roman(number):
    return "I" * number  # bug

assert roman(4) == "IV"
assert roman(9) == "IX"
assert roman(14) == "XIV"
