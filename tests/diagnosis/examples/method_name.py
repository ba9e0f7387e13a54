class Account:
    def _init_(self, balance):  # bug
        self.balance = balance

assert Account(10).balance == 10
