def first_three(items):
    items.sort()  # bug
    return items[:3]

assert first_three([9, 2, 7, 1]) == [9, 2, 7]
