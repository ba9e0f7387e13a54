"""What instructors run on many programs at once: `review`, `check` and `evaluate`."""
