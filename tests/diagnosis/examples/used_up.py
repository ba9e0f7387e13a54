from io import StringIO

def summary(text):
    file = StringIO(text)
    lines = len(file.readlines())
    words = len(file.read().split())  # bug
    return lines, words

assert summary("a b\nc\n") == (2, 3)
