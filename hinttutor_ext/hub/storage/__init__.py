"""The service's one SQLite file: the tutor's own events table, and what a class adds to it."""
