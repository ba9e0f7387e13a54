"""Turns a diagnosis into words that help and do not give the fix away."""
