def joined(first, second):
    result = list(first)
    result.append(second)  # bug
    return result

assert joined([1], [2, 3]) == [1, 2, 3]
