import pytest

from local_eyes.engines.checks.compare.phrases import contains_whole, fuzzy_match, normalise


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("Payment unsuccessful", "successful"),
        ("Total: 1000", "Total: 100"),
        ("Total: 100.50", "Total: 100"),
        ("Total: 1,100", "100"),
        ("Balance −$20", "$20"),
        ("At 10:30", "30"),
        ("jane@example.com", "jane@example"),
        ("Non-refundable", "refundable"),
        ("You can’t edit", "You can"),
        ("Оплата неуспешна", "успешна"),
        ("असफल", "सफल"),
        ("支付不成功", "成功"),
        ("订单未支付成功", "支付成功"),
        ("保存できました", "保存"),
        ("データを保存しません", "データを保存"),
        ("ชำระเงินไม่สำเร็จ", "สำเร็จ"),
        ("合计1000元", "合计100"),
    ],
)
def test_a_fragment_is_not_the_phrase(text, phrase):
    assert not contains_whole(normalise(text), phrase)


@pytest.mark.parametrize(
    ("text", "phrase"),
    [
        ("Payment unsuccessful.", "unsuccessful"),
        ("Total: 1000, due now", "Total: 1000"),
        ("Total:$100", "100"),
        ("Welcome, Sam!", "Welcome"),
        ("(jane@example.com)", "jane@example.com"),
        ("状态：成功", "成功"),
        ("您的订单支付成功", "支付成功"),
        ("合计100元", "100"),
    ],
)
def test_whole_words_are(text, phrase):
    assert contains_whole(normalise(text), phrase)


def test_a_near_miss_is_a_misreading_and_not_any_like_letters():
    assert fuzzy_match("Please enter a vallid email address now", "enter a valid email") == "enter a vallid email"
    assert fuzzy_match("The mirrored disk", "Error") is None
    assert fuzzy_match("Invalid username", "Invalid password") is None
