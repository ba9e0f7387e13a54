"""Reads cells as students type them."""
