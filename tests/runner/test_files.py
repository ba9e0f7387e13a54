import shutil
import subprocess
import sys
from pathlib import Path

import pytest

PRELUDE = "import glob, os, shutil, sqlite3, tempfile\nfrom pathlib import Path\n"
AS_WINE_CAN = "import _winapi; vars(_winapi).pop('CopyFile2', None)\n" * (sys.platform == "win32")
"""Wine 8 aborts in that call, and Python can do without it."""
TOLD = "error.errno" if sys.platform == "win32" else "str(error)"
"""Windows has messages of its own for the same errors."""
LOOK = "sorted([p.as_posix(), p.is_file() and p.read_text('latin-1')] for p in Path().rglob('*'))"


def contents(folder):
    return {path: path.is_file() and path.read_bytes() for path in folder.rglob("*")}


@pytest.fixture(autouse=True)
def files(tmp_path):
    (tmp_path / "data" / "raw").mkdir(parents=True)
    (tmp_path / "data" / "raw" / "a.txt").write_text("a")
    (tmp_path / "results.csv").write_text("old")


@pytest.mark.parametrize(
    "program",
    [
        "with open('results.csv', 'w') as f: f.write('new'); seen = f.name",
        "with open(file='results.csv', mode='a') as f: f.write('er')",
        "with open('results.csv', 'r+b') as f: f.write(b'b')",
        "open('results.csv', 'x')",
        "open('nowhere/new.txt', 'w')",
        "open('data', 'w')",
        "Path('data/raw/../new.txt').absolute().write_text('n'); seen = sorted(glob.glob('data/*'))",
        "Path('new').touch(); Path('results.csv').touch(); seen = os.path.getsize('new')",
        "os.remove('results.csv'); open('results.csv')",
        "os.remove('results.csv'); open('results.csv', 'a').close()",
        "os.remove('missing')",
        "os.rmdir('data')",
        "os.mkdir('data')",
        "os.makedirs('a/b'); os.chdir('a/b'); shutil.copy('../../results.csv', '.'); os.chdir('../..')",
        "os.rename('data', 'moved'); seen = os.path.exists('data/raw/a.txt')",
        "Path('results.csv').replace('data/raw/a.txt')",
        "shutil.rmtree('data'); os.mkdir('data'); seen = os.listdir('data')",
        "shutil.copytree('data', 'copy'); seen = sorted(root for root, _, _ in os.walk('.'))",
        "os.truncate('results.csv', 1)",
        "with tempfile.NamedTemporaryFile('w+') as f: f.write('t'); f.flush(); seen = open(f.name).read()",
        "with tempfile.TemporaryDirectory() as d: seen = Path(d, 'x').write_text('t')",
        "with tempfile.TemporaryFile() as f: seen = f.write(b't')",
        "with open(os.devnull, 'w') as f: seen = f.write('t')",
        "sqlite3.connect('db').execute('create table t(x)'); seen = os.path.getsize('db'); os.remove('db')",
        "shutil.copy2('data/raw/a.txt', 'results.csv')",
        "Path('new').write_text('n'); shutil.copy2('new', 'data'); shutil.move('new', 'data/raw')",
        "shutil.copy2('missing', 'results.csv')",
        *["Path('data/raw/a.txt').copy('results.csv'); Path('data').copy('copy')"] * hasattr(Path, "copy"),
        "Path('new').touch(); os.remove('results.csv'); seen = [*map(str, Path().glob('new'))]",
        "os.remove('results.csv'); seen = [*Path().glob('*.csv'), os.path.lexists('results.csv')]",
        "import tarfile; t = tarfile.open('t', 'w'); t.add('data'); t.close(); os.remove('t')",
        "db = sqlite3.connect(Path('a b').absolute().as_uri(), uri=True); db.execute('create table t(x)'); "
        "seen = sqlite3.connect('file:a%20b?mode=ro', uri=True).execute('select * from t').fetchall()",
        "import bz2; bz2.open('z', 'w').close(); seen = bz2.open('z').read()",
    ],
)
def test_files_behave_as_they_do_unconfined_and_stay_untouched(trials, tmp_path, tmp_path_factory, program):
    before = contents(tmp_path)
    guarded = (
        f"{PRELUDE}seen = None\ntry: exec({program!r})\n"
        f"except OSError as error: seen = type(error).__name__, {TOLD}\n"
        f"result = repr([seen, {LOOK}])"
    )
    copy = shutil.copytree(
        tmp_path, tmp_path_factory.mktemp("real"), copy_function=shutil.copy, dirs_exist_ok=True
    )
    unconfined = f"{AS_WINE_CAN}{guarded}\nprint(result)"
    real = subprocess.check_output([sys.executable, "-c", unconfined], cwd=copy, text=True)
    assert trials(guarded, guarded) == [real.strip()] * 2
    assert contents(tmp_path) == before


def test_a_trial_starts_in_the_students_folder(trials):
    assert trials("import os; os.chdir('data')", "result = open('results.csv').read()") == [None, "old"]


def test_a_restart_forgets_the_copies(trials):
    crash = "import os; open('results.csv', 'w').close(); os._exit(1)"
    assert trials(crash, "open('new', 'w'); result = open('results.csv').read()") == ["Stopped", "old"]


def test_a_link_leads_no_write_to_the_original(trials, tmp_path):
    (tmp_path / "link").symlink_to("results.csv")
    if not (tmp_path / "link").is_symlink():
        pytest.skip("Wine makes no links")
    assert trials("with open('link', 'a') as f: f.write('er')\nresult = open('link').read()") == ["older"]
    assert (tmp_path / "results.csv").read_text() == "old"


@pytest.mark.skipif(sys.platform == "win32", reason="Windows has no limit on the size of a file")
def test_a_file_has_a_greatest_size(trials):
    assert "File too large" in trials("with open('big', 'wb') as f: f.seek(2**29); f.write(b'x')")[0]
