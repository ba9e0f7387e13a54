def with_bonus(scores):
    raised = scores  # bug
    raised.append(10)
    return scores, raised

assert with_bonus([1]) == ([1], [1, 10])
