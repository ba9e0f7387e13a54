"""The exchange as text: answers, what an error means, a pointed line and the post-mortem."""

CRASH = "%%tutor\nscores = [3, 5]\ntotal = 0\nfor i in range(3):\n    total += scores[i]"


def test_a_question_is_answered_as_text(kernel, sum_to_n):
    kernel.run(sum_to_n())
    hint = kernel.run("%tutor hint something about the loop").printed
    assert "which values do you expect `i` to take" in hint
    assert "  4 | for i in range(1, n):" in hint
    assert "Give the values in order" in kernel.run("%tutor answer lots").printed
    assert "`i` takes `1` and `2`" in kernel.run("%tutor hint 2").printed
    assert len(kernel.events("hinted")) == 1


def test_what_the_error_means_is_free_and_is_no_theory(kernel):
    kernel.run("%config HintTutor.struggle_minutes = 2")
    panel = kernel.run(CRASH).panel
    meaning = kernel.run("%tutor hint what does this mean?").printed.strip()
    plainer = kernel.run("%tutor hint say it more simply").printed.strip()
    assert meaning in panel
    assert plainer not in panel
    assert kernel.events("held") + kernel.events("hinted") == []


def test_an_exam_has_no_meaning_of_the_error(kernel, start_kernel, tmp_path):
    kernel.run(CRASH)
    meaning = kernel.run("%tutor hint what does this mean?").printed.strip()
    (tmp_path / "hinttutor.toml").write_text("exam = true")
    exam = start_kernel()
    exam.load()
    assert meaning not in exam.run(CRASH).panel
    assert "turned hints off" in exam.run("%tutor hint what does this mean?").printed


def test_a_post_mortem_stays_open_while_other_checks_run(kernel, sum_to_n):
    kernel.run(sum_to_n())
    kernel.run(sum_to_n("1, n + 1"))
    kernel.run("%%tutor\ndef double(n):\n    return n + 2\nassert double(3) == 6")
    reply = kernel.run("%tutor explain range stops before its end value, so n was never added").printed
    assert reply.startswith("Explained.")
    assert "for i in range(1, n + 1):" in reply
    assert "new run: sum_to_n gives" in reply


def test_it_stays_open_when_another_test_of_the_same_code_fails(kernel):
    kernel.run("%tutor on")
    kernel.run("def half(n):\n    return n // 3", cell="answer")
    kernel.run("assert half(4) == 2", cell="even")
    kernel.run("def half(n):\n    return n // 2", cell="answer")
    kernel.run("assert half(4) == 2", cell="even")
    panel = kernel.run("assert half(5) == 2.5", cell="odd").panel
    assert "why did the bug happen" in panel
    assert "I think the bug is because" in panel
    kernel.run("%tutor skip")
    assert "why did the bug happen" not in kernel.run("%tutor status").printed


def test_the_trail_of_a_table_has_a_text_form(kernel):
    kernel.run(
        "%%tutor\nimport pandas as pd\ndf = pd.DataFrame({'a': [1], 'b': [2]})\ndf = df[['a']]\ndf['b']"
    )
    kernel.run("%tutor hint a column went missing")
    status = kernel.run("%tutor status").printed
    assert "df is a table of 1 row and 2 columns (a and b)" in status
    assert "df is a table of 1 row and 1 column (a)" in status


def test_a_test_that_catches_errors_is_not_printed_whole(kernel):
    test = "try:\n    root(-1)\nexcept ValueError:\n    pass\nelse:\n    assert False"
    kernel.run("%tutor on")
    kernel.run("def root(x):\n    return x ** 0.5")
    panel = kernel.run(test.replace("assert False", "raise AssertionError('no error')")).panel
    assert "root(-1): expected" in panel
    assert "try:" not in panel
