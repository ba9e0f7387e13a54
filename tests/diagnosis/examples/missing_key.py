def letter_counts(word):
    counts = {}
    for letter in word:
        counts[letter] = counts[letter] + 1  # bug
    return counts

assert letter_counts("noon") == {"n": 2, "o": 2}
