import asyncio

async def price():
    await asyncio.sleep(0.2)
    return 20

async def doubled_price():
    amount = price()  # bug
    return amount * 2

assert await doubled_price() == 40
