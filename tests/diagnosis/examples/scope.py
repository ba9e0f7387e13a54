visits = 0

def visit():
    visits += 1  # bug
    return visits

assert visit() == 1
assert visit() == 2
