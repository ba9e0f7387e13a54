"""The service with a model, whose server is scripted."""

from contextlib import closing

from hub.samples import SECRET, THEORY

from hinttutor_ext.exercises.identity import Exercise
from hinttutor_ext.hub.callers import Student
from hinttutor_ext.hub.service import Service
from hinttutor_ext.hub.settings import ServiceSettings

INITIALS = Exercise("course", "initials")
SOURCE = """def initials(name):
    words = name.split()
    return words
assert initials('ada king') == 'A.K.'
assert initials('bo') == 'B.'
assert initials('cy de vere') == 'C.D.V.'"""
PROPOSAL = {
    "reason": "",
    "line": "3: return words",
    "bug_type": "missing_step",
    "replacement": "return ''.join(word[0].upper() + '.' for word in words)",
}
DRAFT = "Follow the call by hand. What comes back?"


def test_a_models_fix_is_proven_in_the_sandbox_and_the_model_never_sees_the_key(server, tmp_path, sandbox):
    server.script = [PROPOSAL, DRAFT]
    with closing(
        Service(ServiceSettings(tmp_path, model="ollama:scripted", model_url=server.url))
    ) as service:
        course, student = service.courses.folder("red") / "course", Student("one", ("red",))
        key = f"hidden_checks = [\"assert initials('{SECRET}') == 'T.'\"]"
        for folder, text in ("exercises", "struggle_minutes = 0"), ("instructor-only", key):
            (course / folder).mkdir(parents=True)
            (course / folder / "initials.toml").write_text(text)
        service.try_out(student, INITIALS, SOURCE)
        hint = service.tutor_of(student).hint(INITIALS, THEORY)
        diagnosed = [row["data"] for row in service.store_of("one").export() if row["kind"] == "diagnosed"]
    assert (hint.source, diagnosed[-1]["basis"]) == ("model", "proven")
    assert SECRET not in repr(server.requests)
