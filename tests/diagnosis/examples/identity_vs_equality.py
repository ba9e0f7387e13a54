def is_palindrome(items):
    backwards = items[::-1]
    return items is backwards  # bug

assert is_palindrome([1, 2, 1])
assert not is_palindrome([1, 2])
