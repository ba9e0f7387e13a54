def basket_with(item, basket=[]):  # bug
    basket.append(item)
    return basket

assert basket_with("tea") == ["tea"]
assert basket_with("jam") == ["jam"]
