"""A kernel's side of the service. It needs nothing from the `hub` extra."""
