"""Runs students' code for the service, and keeps the answer key out of all that comes back."""
