import pytest
from hypothesis import given
from hypothesis import strategies as st
from notebook_files import write_files

from hinttutor_ext.exercises.checks import Check
from hinttutor_ext.exercises.files.course import Course, files_of
from hinttutor_ext.exercises.files.mistakes import FileMistake
from hinttutor_ext.exercises.files.reading import read_file, read_text
from hinttutor_ext.exercises.files.records import CheckTable, Settings, Sheet
from hinttutor_ext.exercises.files.saving import as_toml
from hinttutor_ext.exercises.submission import Cell, Submission

# Every later release must read this as this one does.
FORMAT_1 = {
    "hinttutor.toml": 'format = 1\nwatch = true\nstruggle_minutes = 5\ntime_limit = 3\navoid = ["loop"]\n',
    "exercises/double.toml": 'setup = "import math"\n',
    "instructor-only/double.toml": 'reference = "double = lambda n: 2 * n"\n',
    "exercises/greet.toml": """
        format = 1
        task = "Greet."
        uses = ["double"]
        setup = "import math\\nGREETING = 'Hi'"
        starter = "name = ___"
        inputs = ["Ada"]
        struggle_minutes = 0
        highest_level = 3
        typos = "gated"
        avoid = []
        checks = [
          "assert name == 'Ada'",
          '''
          >>> double(2)
          4
          >>> double(0)
          0
          ''',
          { prints = "Hi Bo", inputs = ["Bo"] },
        ]
        """,
    "instructor-only/greet.toml": """
        reference = '''
            name = input()
            print(GREETING, name)
        '''
        hidden_checks = [{ code = "assert name == 'Cy'", inputs = ["Cy"] }]
        """,
}


@pytest.fixture
def course(tmp_path):
    return Course.around(write_files(tmp_path, FORMAT_1))


def test_format_1_makes_a_whole_submission(course):
    submission = course.find("greet", with_key=True).applied_to(Submission((Cell("name = 1\n"),)))
    assert submission.checks == (
        Check("assert name == 'Ada'\n"),
        Check(">>> double(2)\n4\n", "doctest"),
        Check(">>> double(0)\n0\n", "doctest", continues=True),
        Check("Hi Bo", "output", inputs=("Bo",)),
        Check("assert name == 'Cy'\n", inputs=("Cy",), hidden=True),
    )
    assert submission.setup == "import math\nGREETING = 'Hi'\n"
    assert submission.reference == "double = lambda n: 2 * n\nname = input()\nprint(GREETING, name)\n"
    assert (submission.task, submission.inputs) == ("Greet.", ("Ada",))


def test_the_key_is_read_only_when_asked_for(course):
    spec = course.find("greet")
    assert spec.reference is None
    assert not any(check.hidden for check in spec.checks)


def test_an_exercise_overrides_the_course_even_with_zero_or_nothing(course):
    assert course.settings().watch
    assert course.find("greet").sheet.over(course.settings()) == Settings(
        struggle_minutes=0, time_limit=3, highest_level=3, typos="gated", avoid=()
    )


@pytest.mark.parametrize("own", [True, False])
@pytest.mark.parametrize("whole", [True, False])
def test_either_file_turns_the_exam_on(own, whole):
    assert Sheet(exam=own).over(Settings(exam=whole)).exam == (own or whole)


def test_a_folder_with_settings_of_its_own_cannot_leave_the_exam(tmp_path):
    files = {"hinttutor.toml": "exam = true\ntime_limit = 3", "week1/hinttutor.toml": "watch = true"}
    settings = Course.around(write_files(tmp_path, files) / "week1").settings()
    assert (settings.exam, settings.watch, settings.time_limit) == (True, True, None)


def test_a_notebook_finds_exercises_up_to_the_course_folder_and_the_nearest_wins(tmp_path):
    files = {"exercises/outside.toml": "", "cs/hinttutor.toml": "exam = true", "cs/exercises/q2.toml": ""}
    files |= {"cs/exercises/q1.toml": 'task = "far"', "cs/week1/exercises/q1.toml": 'task = "near"'}
    course = Course.around(write_files(tmp_path, files) / "cs" / "week1")
    assert list(course.sheets()) == ["q1", "q2"]
    assert course.find("q1").sheet.task == "near"
    assert course.settings().exam


@pytest.mark.parametrize(
    ("name", "nearest"), [("gret", "greet"), ("GREET", "greet"), ("zzz", None), ("../hinttutor", None)]
)
def test_an_unknown_name_suggests_the_nearest(course, name, nearest):
    assert course.find(name).nearest == nearest


@pytest.mark.parametrize("name", ["", "../up", "a/b", ".hidden", "q1\n", "x" * 101])
def test_a_name_cannot_be_a_path(tmp_path, name):
    with pytest.raises(ValueError, match="cannot name an exercise"):
        files_of(tmp_path, name)


@pytest.mark.parametrize(
    ("text", "line", "cause"),
    [
        ('task = "a"\nchecks = [\n  "assert 1"\n  "assert 2"\n]', 4, "not TOML"),
        ("task = \u201cx\u201d", 1, "curly quote"),
        ("\nstrugle_minutes = 1", 2, "Did you mean `struggle_minutes`?"),
        ('\n\nreference = "x = 1"', 3, "instructor-only"),
        ("starter = '''\ninputs = 3\n'''\ninputs = [3]", 4, "Expected `str`, got `int`"),
        ("highest_level = 5", 1, "<= 4"),
        ("time_limit = nan", 1, "time_limit"),
        ('typos = "yes"', 1, '"explained" or "gated"'),
        ("exam = True", 1, "Write `true` in small letters"),
        ('exam = "true"', 1, "Expected `bool`"),
        ("format = 2\nnew_key = 1", 1, "reads `format = 1`"),
        ('checks = [\n  "assert f(1)",\n  "assert f(2",\n]', 3, "never closed"),
        ('checks = [\n  "assert f(1)",\n  "f(2) == 4",\n]', 3, "Put `assert` before it"),
        ('checks = [\n  "assert f(1)",\n  "assert (f(2) == 4, \'no\')",\n]', 3, "always true"),
        ('checks = [\n  { print = "x" },\n]', 2, "Did you mean `prints`?"),
        ('checks = [{ inputs = ["x"] }]', 1, "either `code` or `prints`"),
        ("setup = '''\nx = 1\nif x\n'''", 3, "expected ':'"),
    ],
)
@pytest.mark.filterwarnings("ignore::SyntaxWarning")
def test_a_mistake_is_reported_with_file_line_and_cause(text, line, cause):
    with pytest.raises(FileMistake, match=f"^q1.toml, line {line}: ") as caught:
        read_text(text, Sheet, "q1.toml")
    assert cause in caught.value.cause


@pytest.mark.parametrize(("uses", "cause"), [("a", "use each other: a, b, a"), ("bb", "Did you mean `b`")])
def test_uses_must_lead_somewhere(tmp_path, uses, cause):
    write_files(tmp_path, {"exercises/a.toml": 'uses = ["b"]', "exercises/b.toml": f'#\nuses = ["{uses}"]'})
    with pytest.raises(FileMistake, match=rf"b\.toml, line 2: .*{cause}"):
        Course.around(tmp_path).find("a")


def test_an_ending_in_capitals_is_the_same_ending(course):
    clean = course.find("greet", with_key=True)
    for path in files_of(course.folders[0], "greet"):
        path.rename(path.with_suffix(".TOML"))
    assert course.find("greet", with_key=True) == clean


def test_a_file_saved_on_windows_reads_the_same(course, tmp_path):
    path = course.sheets()["greet"]
    clean = read_file(path, Sheet)
    path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n"))
    assert read_file(path, Sheet) == clean


@pytest.mark.parametrize(
    ("data", "cause"),
    [(b'#\ntask = "caf\xe9"', "line 2: this is not UTF-8"), (b"#" * 1_000_001, "at most")],
    ids=["latin-1", "huge"],
)
def test_a_file_that_cannot_be_read_says_why(tmp_path, data, cause):
    with pytest.raises(FileMistake, match=cause):
        read_file(write_files(tmp_path, {"q.toml": data}) / "q.toml", Sheet)


@given(st.text() | st.text("'\"\\\n\r\ta"))
def test_any_text_is_read_back_as_it_was_written(text):
    sheet = Sheet(task=text, starter=text, inputs=(text,), checks=(CheckTable(prints=text),))
    assert read_text(as_toml(sheet), Sheet, "q.toml") == sheet
