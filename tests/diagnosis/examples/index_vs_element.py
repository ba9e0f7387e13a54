def total_price(prices):
    total = 0
    for i in prices:
        total += prices[i]  # bug
    return total

assert total_price([10, 20]) == 30
assert total_price([7]) == 7
