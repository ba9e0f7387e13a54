"""Finds the cause of a syntax error by repairing it."""
