def dashed(title):
    slug = title.replace("-", " ")  # bug
    return slug

assert dashed("two words") == "two-words"
