"""The tutoring loop: gates, ladder, post-mortems and the store."""
