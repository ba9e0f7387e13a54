def average(marks):
    total = sum(marks)
    return total / len(marks)  # bug

assert average([4, 6]) == 5
assert average([9]) == 9
assert average([]) == 0
