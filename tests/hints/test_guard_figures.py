import json

from hinttutor_ext.hints.guard import Guard


def test_the_guard_holds_its_figures_on_the_socratic_drafts(shared, mended):
    """With the set's own fix in place of the search, so that only the guard is on trial."""
    allowed = {True: [], False: []}
    for case in map(json.loads, (shared / "bugs" / "guard.jsonl").read_text("utf-8").splitlines()):
        guard = Guard(*mended(case["student"], case["student"], case["reference"]), 3)
        for draft in case["drafts"]:
            allowed[draft["leak"]].append(guard.refusal(draft["text"]) is None)
    assert sum(allowed[True]) <= 0.08 * len(allowed[True])
    assert sum(allowed[False]) >= 0.9 * len(allowed[False])
