"""The figures on the instructor pages. None that leaves this package names a student or a small group."""
