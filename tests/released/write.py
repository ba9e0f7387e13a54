"""Writes this folder's dumps and imported exercises with the code of commit 8c58e99.

    git archive --prefix=release/ 8c58e99 | tar -xC ..
    PYTHONPATH=../release:../release/tests .venv/bin/python tests/released/write.py

What is committed stands for files on people's disks. Never write it again to make a test pass.
Two things are changed in a dump: the course's folder is a placeholder, and the clock is set back.
"""

import json
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory

from cells import COURSE_FOLDER, FIXED, HERE, OPEN, SOURCES, STUDENTS, save_notebook
from hub_servers import HINTTUTOR, HubWithService, xsrf_in
from kernel.conftest import Kernel

from hinttutor_ext.tutor.records import Exercise

START = 1_750_000_000


def work_on(kernel, bug):
    """Gives the status that the student was left with."""
    for number, part in enumerate(bug.tries):
        for source in bug.cells(part):
            kernel.run(source)
        if bug.stated and not number:
            kernel.run(f"%tutor hint {bug.stated}")
            kernel.run(bug.code.format(part))
        if number % 2 == 0:
            kernel.run(f"%tutor hint {bug.theories[number // 2]}")
    if bug.explanation:
        kernel.run("%tutor hint --helpful")
        kernel.run(bug.code.format(bug.fix))
        kernel.run(f"%tutor explain {bug.explanation}")
    kernel.run("%tutor weak-spots")  # It waits for the searches.
    return kernel.status()


def start_kernel(home, notebook, **environment):
    folder = home / "course"
    shutil.copytree(
        HERE / "course", folder, ignore=shutil.ignore_patterns("instructor-only"), dirs_exist_ok=True
    )
    kernel = Kernel(folder, home / "data", HOME=str(home), **save_notebook(folder, notebook), **environment)
    kernel.run("%load_ext hinttutor_ext")
    return kernel


def work_through(home, bugs, **environment):
    statuses = {}
    for notebook in dict.fromkeys(bug.notebook for bug in bugs.values()):
        kernel = start_kernel(home, notebook, **environment)
        statuses |= {name: work_on(kernel, bug) for name, bug in bugs.items() if bug.notebook == notebook}
        kernel.stop()
    return statuses


def dump(store, name, statuses, course=COURSE_FOLDER):
    with closing(sqlite3.connect(store)) as connection:
        pragmas = [
            f"PRAGMA {pragma} = {connection.execute(f'PRAGMA {pragma}').fetchone()[0]};"
            for pragma in ("application_id", "user_version", "journal_mode")
        ]
        text = "\n".join([*pragmas, *connection.iterdump(), ""])
    (HERE / f"{name}.sql").write_text(text.replace(course, COURSE_FOLDER), "utf-8")
    left_open = {name: status for name, status in statuses.items() if name in OPEN}
    (HERE / f"{name}_statuses.json").write_text(json.dumps(left_open, indent=1) + "\n")


def write_course(scratch):
    for name, content in SOURCES.items():
        (scratch / name).write_bytes(content)
        subprocess.run([*HINTTUTOR, "import", name, "--out", HERE / "course"], check=True, cwd=scratch)


def write_students_store(home):
    statuses = work_through(home, FIXED | OPEN)
    store = home / "data/hinttutor/store.sqlite"
    with closing(sqlite3.connect(store)) as connection, connection:
        (first,) = connection.execute("SELECT min(at) FROM events").fetchone()
        connection.execute("UPDATE events SET at = at - ?", [first - START])
    dump(store, "student", statuses, str(home / "course"))


def write_hubs_store(hub, homes):
    hub.now = START
    shutil.copytree(HERE / "course", hub.service.courses.folder("red") / "course")
    statuses = {}
    for number, student in enumerate(STUDENTS):
        hub.api.post(f"users/{student}").raise_for_status()
        hub.api.post("groups/red/users", json={"users": [student]}).raise_for_status()
        # All five are stuck on one exercise. Three have fixed another, and the first has tried them all.
        bugs = FIXED | OPEN if number == 0 else {"function": OPEN["function"]}
        bugs |= {"product": FIXED["product"]} if number < 3 else {}
        token = hub.token(student)
        left = work_through(homes / student, bugs, HINTTUTOR_URL=hub.url, JUPYTERHUB_API_TOKEN=token)
        statuses = statuses or left
        hub.now += 60
    for student, note in zip(STUDENTS, ("Why is the sum too small?", "Where does range stop?"), strict=False):
        with closing(hub.tutor(student)) as tutor:
            tutor.ask_ta(Exercise("course", "sum_to_n", "lesson.ipynb"), note)
    with closing(hub.log_in("red-teacher")) as teacher:
        for page, fields in (
            ("questions", {"question": "1", "reply": "Print each i in the loop."}),
            ("exercises", {"action": "rules", "minutes": "45"}),
            ("exercises", {"action": "rules", "course": "course", "exercise": "count_late", "minutes": "20"}),
            ("exercises", {"action": "rules", "course": "course", "exercise": "q1", "exam": "on"}),
            ("exercises", {"action": "exempt", "student": STUDENTS[-1]}),
        ):
            fields["_xsrf"] = xsrf_in(teacher.get("me", follow_redirects=True))
            teacher.post(f"cohorts/red/{page}", data=fields, follow_redirects=True).raise_for_status()
    dump(hub.service.database.path, "hub", statuses)


if __name__ == "__main__":
    with TemporaryDirectory() as temporary:
        scratch = Path(temporary).resolve()
        write_course(scratch)
        write_students_store(scratch / "student")
        with closing(HubWithService(scratch)) as running:
            running.wait()
            write_hubs_store(running, scratch / "homes")
