import pytest

from local_eyes.ask.grounding import Measured

TEXTS = [
    "Email",
    "jane.doe@example",
    "Please enter a valid email address",
    "Recieve updates",
    "return self.parse_brithday(form)",
    "Order AB-10O42",
    "Subtotal 1,204.50",
    "密码长度不能少于八个字苻",
]


@pytest.mark.parametrize(
    ("said", "grounded"),
    [
        ("jane.doe@example.com", "jane.doe@example"),
        ("It holds jane.doe@example.com.", "It holds jane.doe@example."),
        ("It holds 'Jane.Doe@Example.com', in red", "It holds 'jane.doe@example', in red"),
        ("邮箱是jane.doe@example.co.uk。", "邮箱是jane.doe@example。"),
        ('The box says "Receive updates."', 'The box says "Recieve updates."'),
        ("It calls parse_birthday", "It calls parse_brithday"),
        ("Order AB-10042 is open", "Order AB-10O42 is open"),
    ],
)
def test_corrections_are_undone(said, grounded):
    assert Measured(TEXTS).ground(said) == grounded


@pytest.mark.parametrize(
    "said",
    [
        "jane.doe@example lacks an ending; jane.doe@example.com would do.",
        "The label is misspelt and should read 'Receive updates'.",
        "Use a full address, such as jane.doe@example.com.",
        "With the fee it comes to 1,204.60.",
        "Write to john.smith@example.org.",
        "The user's form and the users' emails, e.g. in a 3-column and/or grid.",
    ],
)
def test_everything_else_is_left_alone(said):
    assert Measured(TEXTS).ground(said) == said


@pytest.mark.parametrize(
    ("said", "measured"),
    [
        ("Notifications disabled", "Notifications enabled"),
        ("server02", "server01"),
        ("server12", "server21"),
        ("$1,350.00", "$1,250.00"),
        ("bundle.js.map", "bundle.js"),
        ("sam@example.com.au", "sam@example.com"),
        ("Limit 50 MW", "Limit 50 mW"),
        ("Start the trail", "Start the trial"),
        ("Payment was not accepted", "Payment was accepted"),
        ("密码长度不能少于九个字符", "密码长度不能少于八个字符"),
    ],
)
def test_another_thing_keeps_the_models_words_and_the_difference_is_named(said, measured):
    prose, page = f'It says "{said}".', Measured(["Overview", measured])
    assert page.ground(prose) == prose
    assert page.spelling(said) is None
    assert f'"{said}" (measured: "{measured}")' in page.warning(prose)


def test_the_questions_own_words_are_kept_but_flagged():
    measured = Measured(TEXTS, asked="Is it jane.doe@example.com?")
    said = "Yes, jane.doe@example.com."
    assert measured.ground(said) == said
    assert '"jane.doe@example.com"' in measured.warning(said, None)


def test_one_of_two_near_matches_is_never_guessed():
    assert Measured(["report_2023.pdf", "report_2024.pdf"]).spelling("report_2025.pdf") is None


@pytest.mark.parametrize(
    ("claim", "held"),
    [
        ("1,204.50", True),
        ("valid  email\naddress", True),
        ("parse_brithday", True),
        ("204.50", False),
        ("1,204", False),
        ("mail", False),
        ("", False),
    ],
)
def test_holds(claim, held):
    assert Measured(TEXTS).holds(claim) is held


def test_only_unmeasured_claims_are_named():
    measured = Measured(TEXTS)
    assert measured.unconfirmed('"Email" has 2 faults: 1,204.50, 99.95 and "Sign in"') == ["Sign in", "99.95"]
    assert measured.warning("A form with jane.doe@example in it.") is None
