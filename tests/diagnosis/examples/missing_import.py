def boxes_needed(items, per_box):
    share = items / per_box
    return math.ceil(share)  # bug

assert boxes_needed(10, 4) == 3
assert boxes_needed(8, 4) == 2
