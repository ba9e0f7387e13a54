"""Each rule on code that it must flag, and on near misses that it must leave alone."""

import pytest

from hinttutor_ext.diagnosis.code.listing import Listing
from hinttutor_ext.diagnosis.inspection import findings_in

# The pattern, code with a slot, what fills the slot wrongly, and what fills it rightly.
CASES = [
    ("off_by_one", "for i in range({}):\n print(xs[i])", "len(xs) + 1", ["len(xs)", "len(ys) + 1"]),
    ("off_by_one", "for i in range({}):\n print(xs[i + 1])", "len(xs)", ["len(xs) - 1"]),
    ("off_by_one", "while i {} len(xs):\n i += xs[i]", "<=", ["<"]),
    ("mutation_while_looping", "for x in {}:\n xs.remove(x)", "xs", ["xs[:]", "list(xs)", "ys"]),
    ("mutation_while_looping", "for x in xs:\n xs.remove(x)\n {}", "pass", ["break"]),
    ("mutation_while_looping", "for k in {}:\n del d[k]", "d.keys()", ["list(d)"]),
    (
        "missing_await",
        "async def f(): ...\nasync def g():\n {}",
        "f()",
        ["await f()", "asyncio.create_task(f())", "job = f(); await job", "await asyncio.gather(f(), f())"],
    ),
    ("discarded_result", "def f(s):\n {}\n return s", "s.strip()", ["s = s.strip()", "s.sort()", "print(s)"]),
    ("discarded_result", "t = load()\nt.dropna({})\nprint(t)", "", ["inplace=True"]),
    ("in_place_result", "ys = {}", "xs.sort()", ["sorted(xs)", "xs.pop()", "np.append(xs, 1)"]),
    ("missing_call", "xs.sort{}\nprint(xs)", "", ["()"]),
    ("print_for_return", "def f(x):\n print(x)\n {}", "pass", ["return x"]),
    ("missing_return", "def f(x):\n if x:\n  return 1\n {}", "x += 1", ["return 2", "raise ValueError"]),
    ("early_return", "def f(xs):\n for x in xs:\n  {}", "return x", ["if x: return x"]),
    ("boolean_logic", "if {}: pass", "x == 1 or 2", ["x == 1 or x == 2", "x == 1 or y"]),
    ("boolean_logic", "b = x != 1 {}", "or x != 2", ["and x != 2", "or y != 2"]),
    ("index_vs_element", "for x in xs:\n x = x * 2\n {}", "pass", ["print(x)"]),
    ("identity_vs_equality", "b = x is {}", "[]", ["None", "True", "y"]),
    ("assignment_vs_comparison", "x {} 1\nprint(x)", "==", ["="]),
    ("mutable_default", "def f(x, xs=[]):\n {}", "xs.append(x)", ["return xs + [x]"]),
    ("missing_self", "class A:\n def f({}):\n  return self.x", "", ["self"]),
    ("shadowed_name", "def f(xs):\n sum = 0\n return {}", "sum(xs)", ["sum"]),
    ("endless_loop", "while n > 0:\n {}", "m -= 1", ["n -= 1", "break"]),
    # A method that the tutor does not know may change its object, whether or not its result is used.
    ("endless_loop", "while q.size > 0:\n x = {}", "q.size", ["q.get()", "q.take()", "q.items.pop()"]),
    ("endless_loop", "while q.size > 0:\n {}", "print(q.size)", ["q.get()", "print(q.get())", "heappop(q)"]),
    ("endless_loop", "while {}:\n n += 1", "s.isdigit()", ["reader.advance()", "next(rows)"]),
    ("base_case", "def f(q):\n if q.size == 0: return 0\n return {} + f(q)", "q.size", ["q.get()"]),
    (
        "lost_accumulation",
        "for x in xs:\n best = {}\n if x > best: best = x\nprint(best)",
        "q.first",
        ["q.get()"],
    ),
    ("base_case", "def f(n):\n if n == 0: return 1\n return f({})", "n", ["n - 1"]),
    ("lost_accumulation", "for row in rows:\n t = 0\n {}", "t += row", ["for x in row: t += x"]),
    ("index_vs_element", "for i in {}:\n print(xs[i])", "xs", ["range(len(xs))"]),
    (
        "lost_accumulation",
        "for x in xs:\n best = {}\n if x > best: best = x\nprint(best)",
        "xs[0]",
        ["x - 1"],
    ),
    (
        "wrong_name",
        "for x in xs:\n if x[1] > top:\n  top = x[1]\n{}",
        "print(x)",
        ["print(top)", "  break\nprint(x)", "for x in ys: print(x)"],
    ),
    ("aliasing", "grid = {}", "[[0] * 3] * 3", ["[0] * 3", "[[0] * 3 for _ in range(3)]"]),
]


def patterns_in(code):
    return {finding.pattern for finding in findings_in(Listing(code + "\n"))}


@pytest.mark.parametrize(("pattern", "code", "bug", "near_misses"), CASES)
def test_rule_flags_the_bug_and_not_its_near_misses(pattern, code, bug, near_misses):
    assert pattern in patterns_in(code.format(bug))
    for near_miss in near_misses:
        assert pattern not in patterns_in(code.format(near_miss)), near_miss


def test_a_loop_that_empties_a_queue_is_not_called_endless():
    assert patterns_in("while not q.empty():\n    x = q.get()") == set()
