import pytest

from hinttutor_ext.tutor.hypotheses import flaw_in


@pytest.mark.parametrize(
    "text",
    [
        "idk",
        "IDK lol",
        "I don\u2019t know",
        "no idea, please help",
        "asdf asdf",
        "asdf jkl qwerty",
        "sdkfjh lkjsdf",
        "aaaaaa bbbbbb",
        "banana banana banana",
        "I think the bug is because",
        "I think the bug is because ... it doesn't work",
        "something is wrong with my code",
        "just give me the answer",
        "???",
        "123 456",
        "x",
        "a b c",
        "\U0001f937 \U0001f937",
        "no s\u00e9",
        "我不知道",
    ],
)
def test_a_text_that_says_nothing_is_refused(text):
    assert flaw_in(text, []) == "contentless"


@pytest.mark.parametrize(
    "text",
    [
        "range stops early",
        "my test could be wrong",
        "off by one",
        "wrong operator",
        "the moon is in the way",
        "i is never n",
        "n + 1?",
        "< not <=",
        "line 4 is wrong",
        "bad property",
        "xs is wrong",
        "der Wert fehlt",
        "el bucle termina antes",
        "цикл заканчивается рано",
        "循环提前结束了",
        "range少了一个",
        "ループが早く終わる",
        "लूप जल्दी रुकता है",
        "الحلقة تتوقف مبكرا",
        "ลูปหยุดเร็วเกินไป",
    ],
)
def test_any_theory_is_accepted(text):
    assert flaw_in(text, []) is None


def test_case_punctuation_and_the_prompt_do_not_make_a_theory_fresh():
    earlier = ["range stops early"]
    assert flaw_in("I think the bug is because the RANGE stops early...", earlier) == "repeated"
    assert flaw_in("range never stops early", earlier) is None
    assert flaw_in("it needs <=", ["it needs <"]) is None
