"""What is being checked: the code, its checks and how a run of them went."""
