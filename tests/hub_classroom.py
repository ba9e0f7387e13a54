"""What the contract suite needs of the Hub's tutor: one student, in a cohort of their own."""

from uuid import uuid4

from hinttutor_ext.exercises.files.records import CourseSettings
from hinttutor_ext.exercises.files.saving import as_toml
from hinttutor_ext.hub.callers import Student


class HubClassroom:
    def __init__(self, hub):
        self.hub, self.cohort = hub, f"cohort-{uuid4().hex[:8]}"
        self.student = hub.new_student(self.cohort)
        self.as_student = Student(self.student, (self.cohort,))
        self.store = hub.service.store_of(self.student)
        self.folder = hub.service.courses.folder(self.cohort) / "course"
        self.folder.mkdir(parents=True)
        self._rules = {}
        self.set_rules(struggle_minutes=0)
        self.tutor = self.connect()

    @property
    def now(self):
        return self.hub.now

    @now.setter
    def now(self, now):
        self.hub.now = now

    def connect(self):
        return self.hub.tutor(self.student)

    def restart(self):
        """Of the kernel, and of all that the service has in memory."""
        self.close()
        self.tutor = self.connect()

    def set_rules(self, **rules):
        self._rules |= rules
        (self.folder / "hinttutor.toml").write_text(as_toml(CourseSettings(**self._rules)))

    def close(self):
        self.tutor.close()
        self.hub.service.dismiss(self.student)
