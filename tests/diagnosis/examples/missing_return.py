def area(width, height):
    size = width * height  # bug

assert area(3, 4) == 12
assert area(5, 5) == 25
