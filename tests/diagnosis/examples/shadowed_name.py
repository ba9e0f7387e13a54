def spread(values):
    max = max(values)  # bug
    return max - min(values)

assert spread([3, 15, 4]) == 12
