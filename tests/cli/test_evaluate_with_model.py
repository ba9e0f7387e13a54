import json

import pytest
from click.testing import CliRunner

from hinttutor_ext.cli.main import main

CASE = {
    "id": "initials",
    "task": "Give the initials of a name, each with a full stop.",
    "student": "def initials(name):\n    words = name.split()\n    return words\n",
    "tests": [
        "assert initials('ada king') == 'A.K.'",
        "assert initials('bo') == 'B.'",
        "assert initials('cy de vere') == 'C.D.V.'",
    ],
}
RIGHT = "return ''.join(word[0].upper() + '.' for word in words)"
DRAFT = "Follow the call by hand. What comes back?"


@pytest.fixture
def evaluate(server, tmp_path, monkeypatch):
    monkeypatch.setenv("IPYTHONDIR", str(tmp_path))
    CliRunner().invoke(main, ["model", "ollama:scripted", "--url", server.url])
    server.requests.clear()
    cases, results = tmp_path / "cases.jsonl", tmp_path / "results.jsonl"
    cases.write_text(json.dumps(CASE))

    def run(*options):
        result = CliRunner().invoke(main, ["evaluate", str(cases), "--out", str(results), *options])
        assert result.exit_code == 0, result.output
        return json.loads(results.read_text()), dict(line.split(": ") for line in result.stdout.splitlines())

    return run


def proposing(replacement):
    return {"reason": "", "line": "3: return words", "bug_type": "missing_step", "replacement": replacement}


def test_no_model_leaves_the_saved_model_alone(evaluate, server):
    row, figures = evaluate("--no-model")
    assert (row["fix"], figures, server.requests) == (None, {}, [])


def test_the_saved_model_finds_a_fix_that_the_search_missed(evaluate, server):
    server.script = [proposing(RIGHT), DRAFT]
    row, figures = evaluate()
    assert (row["basis"], row["line"]) == ("proven", 3)
    assert RIGHT in row["fix"]
    assert row["hints"][0] == DRAFT
    # From level 2 on, the draft only repeats itself.
    assert (figures["first_draft_refused_percent"], figures["fallback_percent"]) == ("75.0", "75.0")
    assert {"analysis_seconds", "drafting_seconds", "guard_seconds"} < figures.keys()


@pytest.mark.parametrize(
    "replacement",
    ["return words[0]", "return (", "return {'ada': 'A.K.', 'bo': 'B.', 'cy': 'C.D.V.'}[words[0]]"],
    ids=["fails", "does not parse", "only fits the checks"],
)
def test_a_wrong_proposal_proves_nothing(evaluate, server, replacement):
    server.script = [proposing(replacement), DRAFT]
    row, _ = evaluate()
    assert (row["status"], row["fix"]) == ("failed", None)
    assert row["hints"][0] == f"I am not sure of this one, so take it as a lead. {DRAFT}"
