"""How the panel and the hints speak of a failure that has no value to show, or that is in another cell."""

import re


def first_hint(kernel):
    kernel.run("%tutor hint it works out the wrong amount")
    return kernel.status()["hints"][0]["text"]


def test_a_hint_names_a_function_in_another_cell_once(kernel):
    kernel.run("def last(items):\n    size = len(items)\n    return items[size]")
    kernel.run("%%tutor\nassert last([2, 3]) == 3\nassert last([1, 5, 7]) == 7")
    hint = first_hint(kernel)
    assert re.search(r"the (function|\w+ part of) `last`", hint), hint
    assert hint.count("`last`") == 1, hint


def test_a_check_that_raises_for_itself_expects_a_pass_and_its_message_is_quoted(start_kernel):
    own = start_kernel()
    own.load()
    (own.folder / "exercises").mkdir()
    check = "try:\n    root(-1)\nexcept ValueError:\n    pass\nelse:\n    raise AssertionError('not refused')"
    (own.folder / "exercises/root.toml").write_text(f"checks = ['''{check}''']")
    panel = own.run("%%tutor root\ndef root(n):\n    return n ** 0.5").panel
    assert "expected a pass (the test catches ValueError), got AssertionError: not refused" in panel
    assert "fails with the message `not refused`" in first_hint(own)
    crashed = own.run("%%tutor root\ndef root(n):\n    return n / 0").panel
    assert "expected a pass (the test catches ValueError), got ZeroDivisionError" in crashed
