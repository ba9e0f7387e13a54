"""Reads what a student writes about a bug, and holds it against the run."""
