"""Runs jobs that execute student code in a separate, confined process."""
