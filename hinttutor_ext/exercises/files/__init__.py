"""Exercises and course settings as the TOML files that instructors type."""
