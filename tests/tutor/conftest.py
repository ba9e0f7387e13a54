from contextlib import closing
from dataclasses import replace

import pytest
from hub_classroom import HubClassroom

from hinttutor_ext.tutor.local import LocalTutor
from hinttutor_ext.tutor.records import Rules
from hinttutor_ext.tutor.store.log import Store


class Classroom:
    """What the contract suite needs of an implementation: a tutor, its clock, its rules and a restart."""

    def __init__(self, folder):
        self.now, self.rules = 1_000_000.0, Rules(struggle_minutes=0)
        self.store = Store(folder / "store.sqlite")
        self.tutor = self.connect()

    def connect(self):
        return LocalTutor(self.store, lambda exercise: self.rules, clock=lambda: self.now)

    def restart(self):
        self.tutor.close()
        self.tutor = self.connect()

    def set_rules(self, **rules):
        self.rules = replace(self.rules, **rules)

    def close(self):
        self.tutor.close()


@pytest.fixture
def classroom(request, tmp_path):
    """Local, unless a test asks for the Hub's by an indirect parameter."""
    is_hub = getattr(request, "param", "local") == "hub"
    with closing(
        HubClassroom(request.getfixturevalue("hub")) if is_hub else Classroom(tmp_path)
    ) as classroom:
        yield classroom
