def may_vote(age):
    if age > 18:  # bug
        return "yes"
    return "no"

assert may_vote(30) == "yes"
assert may_vote(18) == "yes"
assert may_vote(17) == "no"
