"""Reads a notebook: its cells, the names that they use and change, and the slice that an answer needs."""
