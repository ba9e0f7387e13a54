def coldest(readings):
    lowest = readings[0]
    for reading in readings:
        if reading > lowest:  # bug
            lowest = reading
    return lowest

assert coldest([3, -2, 7]) == -2
assert coldest([12, 15]) == 12
