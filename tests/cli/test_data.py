import json

import pytest
from click.testing import CliRunner

from hinttutor_ext.cli.data import command
from hinttutor_ext.cli.main import main
from hinttutor_ext.exercises.identity import Exercise
from hinttutor_ext.tutor.events import Held
from hinttutor_ext.tutor.store.log import Store, store_path


@pytest.fixture
def store(tmp_path, monkeypatch):
    monkeypatch.setenv("JUPYTER_DATA_DIR", str(tmp_path))
    return Store(store_path())


def exported():
    return json.loads(CliRunner().invoke(command, ["export"]).stdout)["events"]


def test_with_no_store_there_is_nothing_and_none_is_made(store):
    assert exported() == []
    assert "Deleted 0 records" in CliRunner().invoke(command, ["delete", "--yes"]).stdout
    assert not store.path.exists()


def test_records_are_exported_and_deleted_only_once_confirmed(store):
    event = store.add(Exercise("course", "q1"), Held(at=5, hypothesis="循环 ends early"))
    assert CliRunner().invoke(command, ["delete"], input="n\n").exit_code == 1
    assert exported() == [
        {
            "course": "course",
            "notebook": "",
            "exercise": "q1",
            "kind": "held",
            "id": event.id,
            "at": 5,
            "data": {"hypothesis": "循环 ends early"},
        }
    ]
    assert "Deleted 1 record " in CliRunner().invoke(command, ["delete"], input="y\n").stdout
    assert exported() == []


@pytest.mark.parametrize("arguments", [["export"], ["delete", "--yes"]])
def test_a_damaged_store_is_one_line_of_error(store, arguments):
    store.path.parent.mkdir()
    store.path.write_text("not a database " * 20)
    result = CliRunner().invoke(main, ["data", *arguments])
    assert (result.exit_code, result.stderr.count("\n")) == (1, 1)
    assert f"{store.path} is damaged" in result.stderr
