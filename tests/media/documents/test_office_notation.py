"""Numbers, equations and symbols keep their value."""

from xml.etree.ElementTree import fromstring

import pytest

from local_eyes.media.documents.office.equations import write_equation
from local_eyes.media.documents.office.numbers import write_number
from local_eyes.media.documents.symbols import as_drawn


@pytest.mark.parametrize(
    ("stored", "pattern", "expected"),
    [
        ("840.5", '"£"#,##0.00', "£840.50"),
        ("1234.567", "#,##0.00\\ [$€-407]", "1234.567 €"),
        ("-1200", '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)', "-$1200.00"),
        ("0", '_("$"* #,##0.00_);_("$"* \\(#,##0.00\\);_("$"* "-"??_);_(@_)', "$0.00"),
        ("-5", "#,##0;[Red]-#,##0", "-5"),
        ("-5", '0.00" DR";0.00" CR"', "-5.00 CR"),
        ("1200", "[$CHF-807]\\ #'##0.00", "CHF 1200.00"),
        ("1234567", "[>=10000000]##\\,##\\,##\\,##0;[>=100000]##\\,##\\,##0;##,##0", "1234567"),
        ("1200", "# ##0", "1200"),
        ("2500000", '0.0,,"M"', "2500000"),
        ("2500", '#,##0," k€"', "2500 €"),
        ("2500000", '"$"0.0,,"M"', "$2500000"),
        ("5.25", '0" kg"', "5.25 kg"),
        ("5", 'General" days"', "5 days"),
        ("5", '0"%"', "5%"),
        ("0.07", "0%", "7%"),
        ("0.75", "# ?/?", "0.75"),
        ("0.00001234", "0.00E+00", "0.00001234"),
        ("0.5", "#.00", "0.50"),
        ("21341234", "00000\\-0000", "02134-1234"),
        ("2025550143", "[<=9999999]###\\-####;\\(###\\)\\ ###\\-####", "(202) 555-0143"),
        ("123456789", '0#" "##" "##" "##" "##', "01 23 45 67 89"),
        ("42", '"INV-"0000', "INV-0042"),
        ("12345678901234567", "0", "12345678901234567"),
        ("1", '"Yes";;"No"', "1 (Yes)"),
        ("7", ";;;", "7 [hidden]"),
        ("7", "@", "7"),
        ("1.5625", "[h]:mm", "37:30"),
        ("-0.0625", "[h]:mm:ss", "-1:30:00"),
        ("0.0625", "[mm]:ss", "90:00"),
        ("1.5625", "h:mm", "37:30:00"),
        ("0.5", "h:mm AM/PM", "12:00:00"),
        ("45360", "[$-F800]dddd\\,\\ mmmm\\ dd\\,\\ yyyy", "2024-03-09"),
        ("45360.75", "dd/mm/yyyy", "2024-03-09 18:00:00"),
        ("1e30", "yyyy", "1e+30"),
    ],
)
def test_a_number_keeps_its_whole_value_and_its_unit(stored, pattern, expected):
    assert write_number(stored, pattern) == expected


def test_dates_may_count_from_1904():
    assert write_number("43898", "d/m/yy", from_1904=True) == "2024-03-09"


def r(text):
    return f"<r><t>{text}</t></r>"


def over(above, below):
    return f"<f><num>{r(above)}</num><den>{r(below)}</den></f>"


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        (over("a+b", "2"), "(a+b)/2"),
        (over("1", "2a"), "1/(2a)"),
        (r("2") + over("3", "4"), "2 3/4"),
        (over("1", "2") + r("m"), "(1/2)m"),
        (r("6/") + over("a", "b"), "6/(a/b)"),
        (f"<rad><deg/><e>{r('49')}</e></rad>" + r("+1"), "√49+1"),
        (f"<rad><deg/><e>{r('4')}</e></rad>" + r("9"), "(√4)9"),
        (f"<rad><deg>{r('5')}</deg><e>{r('x+1')}</e></rad>", "(x+1)^(1/5)"),
        (f"<sSup><e>{over('a', 'b')}</e><sup>{r('2')}</sup></sSup>", "(a/b)²"),
        (f"<sSup><e><d><e>{r('𝑥+1')}</e></d></e><sup>{r('1/2')}</sup></sSup>", "(x+1)^(1/2)"),
        (
            f"<nary><naryPr><chr val='∑'/></naryPr><sub>{r('i=1')}</sub><sup>{r('n')}</sup><e>{r('i')}</e></nary>",
            "∑ᵢ₌₁ⁿ i",
        ),
        (r("2") + f"<func><fName>{r('sin')}</fName><e>{r('x')}</e></func>", "2 sin(x)"),
        (f"<d><e><f><fPr><type val='noBar'/></fPr><num>{r('n')}</num><den>{r('k')}</den></f></e></d>", "C(n, k)"),
        (
            f"<d><e><m><mr><e>{r('1')}</e><e>{r('2')}</e></mr><mr><e>{r('3')}</e><e>{r('4')}</e></mr></m></e></d>",
            "(1, 2; 3, 4)",
        ),
        (f"<del>{r('1')}</del><ins>{r('2')}</ins>", "2"),
    ],
)
def test_an_equation_is_one_line_with_the_same_value(markup, expected):
    assert write_equation(fromstring(f"<oMath>{markup}</oMath>")) == expected


@pytest.mark.parametrize(
    ("font", "typed", "drawn"),
    [
        ("Symbol", "m W\uf0b3\uf0b0\uf0b1\uf0ae\uf0d6\uf0de\uf0e5\uf0f2~", "μ Ω≥°±→√⇒∑∫∼"),
        ("ABCDEF+Wingdings-Regular", "ûüýþ¨oJLØàè§l", "✗✓☒☑☐□☺☹➢→→▪●"),
        ("Wingdings 2", "OPR£", "✗✓☑☐"),
        ("Webdings", "aA", "✓�"),
        ("Segoe UI Symbol", "m", "m"),
    ],
)
def test_a_symbol_font_gives_what_it_draws(font, typed, drawn):
    assert as_drawn(typed, font) == drawn
