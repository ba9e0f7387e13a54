def is_weekend(day):
    if day == "Saturday" or "Sunday":  # bug
        return True
    return False

assert is_weekend("Sunday")
assert not is_weekend("Monday")
