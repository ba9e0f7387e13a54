def word_count(sentence):
    words = sentence.split  # bug
    return len(words)

assert word_count("to be or not") == 4
