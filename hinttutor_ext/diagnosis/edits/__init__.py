"""One file a family of edits. They yield candidates, and run no code.

A family has a `propose(context)`, or a `propose_rare(context)` that is only called once the search has got to
edits that cost `RARE` or more, or both. One for data work has a `propose_for_data(context)`,
which sees live values.
"""
