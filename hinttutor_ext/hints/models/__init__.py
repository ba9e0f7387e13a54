"""Hints worded by a language model, with the guard in front of it and the templates behind."""
