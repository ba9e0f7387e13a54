def populations(cities):
    result = []
    for city in cities:
        result.append(city[0])  # bug
    return result

assert populations([("Oslo", "NO", 700), ("Lyon", "FR", 520)]) == [700, 520]
