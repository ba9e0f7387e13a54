"""One file a rule. Each has a `find(listing)` that yields findings, and runs no code."""
