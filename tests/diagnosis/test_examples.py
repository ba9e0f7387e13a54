"""Each file in examples/ is named after its pattern, and marks its line with `# bug`."""

from pathlib import Path

import pytest

from hinttutor_ext.diagnosis.code.listing import Listing
from hinttutor_ext.diagnosis.inspection import findings_in

EXAMPLES = sorted((Path(__file__).parent / "examples").glob("*.py"))


@pytest.mark.parametrize("path", EXAMPLES, ids=lambda path: path.stem)
def test_example_gets_its_pattern_and_line(diagnose, path):
    source = path.read_text("utf-8")
    marked = next(number for number, line in enumerate(source.split("\n"), 1) if line.endswith("# bug"))

    diagnosis = diagnose(source)

    assert (diagnosis.pattern, diagnosis.place.line) == (path.stem, marked)
    assert diagnosis.place.region.first <= marked <= diagnosis.place.region.last
    if path.stem == "wrong_approach":
        assert (diagnosis.basis, diagnosis.fix) == ("guess", None)
        return
    assert diagnosis.basis == "proven"
    assert diagnose(diagnosis.fix.program).status == "passed"
    # The mended program is the rule's near miss.
    assert path.stem not in {finding.pattern for finding in findings_in(Listing(diagnosis.fix.program))}
