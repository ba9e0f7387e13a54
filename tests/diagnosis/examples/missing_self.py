class Account:
    def __init__(self, balance):
        self.balance = balance

    def deposit(self, amount):
        balance = self.balance + amount  # bug

account = Account(10)
account.deposit(5)
assert account.balance == 15
