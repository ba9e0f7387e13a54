"""The student's program as text and tree, and static questions about it."""
