"""Notebook state: where what the kernel has run departs from what the notebook shows."""
