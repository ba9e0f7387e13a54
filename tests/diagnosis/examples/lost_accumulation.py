def total_length(words):
    for word in words:
        total = 0  # bug
        total += len(word)
    return total

assert total_length(["one", "three"]) == 8
assert total_length(["a", "bc", "def"]) == 6
