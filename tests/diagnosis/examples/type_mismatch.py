def label(count):
    text = "Items: " + count  # bug
    return text

assert label(3) == "Items: 3"
