def greeting(name):
    text = "Hello, " + name
    print(text)  # bug

assert greeting("world") == "Hello, world"
