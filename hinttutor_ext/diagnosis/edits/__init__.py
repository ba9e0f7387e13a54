"""One file a family of edits. Each has a `propose(scene)` that yields candidates, and runs no code."""
