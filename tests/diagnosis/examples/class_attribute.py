class Robot:
    built = 0

    def __init__(self, name):
        self.name = name
        self.built += 1  # bug

Robot("a")
Robot("b")
assert Robot.built == 2
