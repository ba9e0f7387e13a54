"""Facts about the student's own run, for the hints to ask about."""
