"""Beyond one pure function."""

import cloudpickle
import numpy as np
import pandas as pd

from hinttutor_ext.exercises.checks import Check


def proven_line(diagnosis):
    assert diagnosis.basis == "proven"
    return diagnosis.place.line


def test_a_helper_in_an_earlier_cell(diagnose):
    diagnosis = diagnose(
        "# shapes\n\ndef area(w, h):\n    return w + h\n",
        "# tutor\ndef cost(w, h):\n    return 5 * area(w, h)\n\n"
        "assert cost(3, 4) == 60\nassert cost(1, 7) == 35\n",
    )
    assert (diagnosis.place.cell, proven_line(diagnosis)) == (0, 4)


def test_a_script_that_reads_and_prints(diagnose):
    code = 'age = input("Age? ")\nprint("Next year:", age + 1)\n'
    checks = tuple(Check(f"Next year: {age + 1}", "output", inputs=(str(age),)) for age in (7, 41))
    diagnosis = diagnose(code, checks=checks)
    assert (diagnosis.basis, diagnosis.pattern) == ("proven", "type_mismatch")


def test_a_script_that_prints_the_wrong_lines(diagnose):
    code = "n = int(input())\nfor i in range(1, n):\n    print(i, i * i)\n"
    assert proven_line(diagnose(code, checks=(Check("1 1\n2 4\n3 9", "output"),), inputs=("3",))) == 2


def test_a_variable_as_the_answer(diagnose):
    code = "prices = [4, 5]\ntotal = sum(prices)\nmean = total // len(prices)\nassert mean == 4.5\n"
    assert proven_line(diagnose(code)) == 3


def test_doctests(diagnose):
    diagnosis = diagnose('''
        def halve(n):
            """
            >>> halve(5)
            2.5
            >>> half = halve(30)
            >>> half
            15.0
            """
            return n // 2
        ''')
    assert proven_line(diagnosis) == 9
    assert (diagnosis.evidence.check.expected, diagnosis.evidence.check.got) == ("2.5", "2")


def test_numpy(diagnose):
    code = "import numpy as np\nmeans = grid.mean(axis=0)\nassert np.allclose(means, [1.5, 15])\n"
    variables = cloudpickle.dumps({"grid": np.array([[1, 2], [10, 20]])})
    assert proven_line(diagnose(code, variables=variables)) == 2


def test_pandas(diagnose):
    code = """
        adults = people[people["age"] > 18]
        towns = list(adults["town"])
        assert towns == ["Oslo", "Lyon"]
        """
    people = pd.DataFrame({"town": ["Oslo", "Bern", "Lyon"], "age": [18, 9, 40]})
    diagnosis = diagnose(code, variables=cloudpickle.dumps({"people": people}))
    assert (proven_line(diagnosis), diagnosis.pattern) == (1, "boundary")


def test_floats(diagnose):
    code = """
        import math

        def circle_area(r):
            return math.pi * r * 2

        assert math.isclose(circle_area(3), 28.274333882308138)
        assert abs(circle_area(1) - 3.14159) < 1e-4
        """
    diagnosis = diagnose(code)
    assert proven_line(diagnosis) == 4
    assert diagnosis.evidence.check.expected == "about 3.14159"


def test_a_generator(diagnose):
    code = """
        def countdown(n):
            while n > 1:
                yield n
                n -= 1

        assert list(countdown(3)) == [3, 2, 1]
        """
    assert proven_line(diagnose(code)) == 2


def test_code_that_sleeps_is_searched_without_waiting(diagnose):
    code = """
        import asyncio, time

        async def slowly(n):
            await asyncio.sleep(60)
            time.sleep(60)
            return n - 10

        assert await slowly(25) == 35
        """
    assert proven_line(diagnose(code)) == 6


def test_a_check_that_reads_the_source_binds_the_fix(diagnose):
    code = "def gap(a, b):\n    return a - b\n"
    checks = (Check("assert gap(2, 19) == 17"), Check("assert gap(30, 4) == 26"))
    no_abs = Check("import inspect\nassert 'abs' not in inspect.getsource(gap)")
    assert "abs" in diagnose(code, checks=checks).fix.program
    assert diagnose(code, checks=(*checks, no_abs)).fix is None


def test_the_search_leaves_the_students_files_alone(diagnose, tmp_path):
    (tmp_path / "log.txt").write_text("a\n")
    code = """
        def lines_after_adding(text):
            with open("log.txt", "a") as log:
                log.write(text + "\\n")
            return len(open("log.txt").readlines()) - 1

        assert lines_after_adding("b") == 2
        """
    assert diagnose(code, folder=tmp_path).basis == "proven"
    assert (tmp_path / "log.txt").read_text() == "a\n"


def test_slow_code_that_is_right_is_not_called_endless(diagnose):
    code = "def total(n):\n    t = 0\n    for i in range(n):\n        t += 1\n    return t\n"
    assert diagnose(code, checks=(Check("assert total(10**6) == 10**6"),)).status == "passed"


def test_a_cell_of_two_thousand_lines(diagnose):
    parts = [f"def add_{n}(x):\n    return x + {n}\n\nassert add_{n}(100) == {100 + n}\n" for n in range(500)]
    parts[321] = parts[321].replace("x + 321", "x - 321")
    assert proven_line(diagnose("".join(parts))) == 321 * 4 + 2


def test_text_outside_ascii(diagnose):
    code = (
        'def größe(n):\n    return {"é": n - 2}["é"]  # ü\n\nassert größe(10) == 12\nassert größe(30) == 32\n'
    )
    assert diagnose(code).fix.program == code.replace("n - 2", "n + 2")


def test_a_blank_under_a_finished_helper_is_not_started(diagnose):
    diagnosis = diagnose("def one():\n    return 1\n", "def two():\n    ...\n\nassert two() == 2 * one()\n")
    assert diagnosis.status == "not_started"


def test_a_coroutine_that_is_not_the_students_own(diagnose):
    code = "async def more():\n    return price() + 1\n\nassert await more() == 21\n"
    diagnosis = diagnose(code, setup="async def price():\n    return 20")
    assert (proven_line(diagnosis), diagnosis.pattern) == (2, "missing_await")


def test_a_generator_that_a_script_steps_through(diagnose):
    code = "def naturals():\n    yield 1\n    n = 0\n    while True:\n        n += 1\n        yield n\n"
    script = "numbers = naturals()\n" + "\n".join(f"assert next(numbers) == {n}" for n in range(3))
    assert proven_line(diagnose(code, checks=(Check(script),))) == 2


def test_a_candidate_that_hangs_outside_python_costs_only_itself(diagnose):
    code = "def has(n):\n    return str(n) in range(10**15, 0)\n\nassert has(5) == 'no'\n"
    assert diagnose(code).status == "failed"


def test_an_if_that_should_empty_a_queue_is_mended(diagnose):
    diagnosis = diagnose("""
        from queue import SimpleQueue

        def drained(items):
            waiting, total = SimpleQueue(), 0
            for item in items:
                waiting.put(item)
            if not waiting.empty():
                total += waiting.get()
            return total

        assert drained([4, 9, 20]) == 33
        assert drained([7, 30]) == 37
        """)
    assert (diagnosis.pattern, diagnosis.basis) == ("branch_structure", "proven")
