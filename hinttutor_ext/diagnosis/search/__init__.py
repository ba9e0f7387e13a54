"""The search for a small fix."""
