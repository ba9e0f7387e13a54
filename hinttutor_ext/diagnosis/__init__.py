"""Finds where a bug is and what kind it is, where possible by proving a small fix."""
