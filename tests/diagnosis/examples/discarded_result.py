def shout(text):
    text.upper()  # bug
    return text + "!"

assert shout("stop") == "STOP!"
