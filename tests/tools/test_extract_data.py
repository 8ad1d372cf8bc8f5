import json

import jsonschema
import pytest
from pydantic import BaseModel

from local_eyes import LocalEyesError, extract_data
from local_eyes.tools.extraction.conform import conform
from local_eyes.tools.extraction.relaxed import for_model
from local_eyes.tools.extraction.schema import read_schema, validator_for
from local_eyes.tools.extraction.values import TextIndex, fold
from tests.documents import lines, saved_pdf, text
from tests.pictures import saved_text
from tests.stand_ins import Reply

NUMBER, TEXT = {"type": "number"}, {"type": "string"}


def fields(required=(), **properties):
    return {"type": "object", "properties": properties, "required": list(required)}


class Item(BaseModel):
    name: str
    price: float


class Address(BaseModel):
    city: str


class Receipt(BaseModel):
    shop: str
    items: list[Item]
    total: float
    tip: float | None
    ship_to: Address | None = None


@pytest.fixture
def receipt(tmp_path):
    heading = lines("Quay Stores", "4 Pier Road", "Oban", "Receipt R-2041, 9 March 2024", "jo.reed@example")
    labels = lines("Rope", "Tar", "Subtotal", "Total", "Cash", y=600)
    amounts = lines("4.50", "4.50", "9.00", "9.00", "20.00", x=200, y=600)
    return saved_pdf(tmp_path / "r.pdf", heading + labels + amounts)


def evidence_of(result):
    return {item.pointer: item for item in result.evidence}


def test_a_pydantic_class_is_filled_with_evidence_for_each_value(receipt, ollama):
    items = [{"name": "Rope", "price": 4.5}, {"name": "Tar", "price": 4.5}]
    data = {"shop": "Quay Stores", "items": items, "total": 9, "tip": None, "ship_to": None}
    ollama.queue(data | {"ship_to": {"city": None}})
    result = extract_data(receipt, Receipt, instructions="Pounds")
    assert result.data == data
    evidence = evidence_of(result)
    assert [pointer for pointer, item in evidence.items() if not item.found] == ["/tip", "/ship_to"]
    assert evidence["/total"].line.split() == ["Total", "9.00"]
    assert (evidence["/total"].page, evidence["/total"].box) == (1, pytest.approx((72, 231, 223, 242), abs=2))
    assert evidence["/items/1/price"].line.split() == ["Tar", "4.50"]
    assert ollama.requests[0].facts["instructions"] == "Pounds"
    assert len(ollama.requests[0].images) == 1


def test_a_picture_and_a_schema_saved_on_windows(tmp_path, ollama):
    ollama.queue({"total": 18.4})
    schema = "\ufeff" + json.dumps(fields(total=NUMBER), indent=1).replace("\n", "\r\n")
    (evidence,) = extract_data(saved_text(tmp_path / "r.png", "Amount due 18.40"), schema).evidence
    assert (evidence.found, evidence.line) == (True, "Amount due 18.40")


@pytest.mark.parametrize(
    ("name", "value", "found"),
    [
        ("grand_total", 9.0, True),
        ("amountPaid", 20, True),
        ("receipt_number", "R-2041", True),
        ("invoice_date", "2024-03-09", True),
        ("address", "4 Pier Road, Oban", True),
        ("merchant_name", "Quay Stores", True),
        ("waiter_name", "Quay Stores", False),
        ("total", 20.0, False),
        ("total", 9.5, False),
        ("tip", 9.0, False),
        ("tip", 0, False),
        ("iban", "R-2041", False),
        ("phone", "Quay Stores", False),
        ("due_date", "2024-03-09", False),
        ("email", "jo.reed@example.com", False),
        ("email", "Oban", False),
        ("shop_email", "jo.reed@example", True),
        ("customer_email", "jo.reed@example", False),
        ("billing_city", "Oban", False),
        ("paid", True, False),
    ],
)
def test_found_means_printed_and_printed_as_that_field(receipt, ollama, name, value, found):
    ollama.queue({name: value})
    result = extract_data(receipt, fields(**{name: {}}))
    assert result.data == {name: value}
    assert result.evidence[0].found is found
    assert (result.evidence[0].box is not None, bool(result.meta.warnings)) == (found, not found)


def test_a_page_that_is_addressed_to_someone_may_give_their_email(tmp_path, ollama):
    ollama.queue({"customer_email": "jo@reed.example"})
    invoice = saved_pdf(tmp_path / "invoice.pdf", lines("Quay Stores", "Billed to", "Jo Reed", "jo@reed.example"))
    assert extract_data(invoice, fields(customer_email=TEXT)).evidence[0].found


def test_a_description_may_quote_the_label(receipt, ollama):
    ollama.queue({"handed_over": 20})
    assert extract_data(receipt, fields(handed_over=NUMBER | {"description": "After 'Cash'"})).evidence[0].found


def test_an_absent_required_value_is_an_error_that_carries_the_rest(receipt, ollama):
    ollama.queue({"total": 9, "iban": None, "note": ""})
    with pytest.raises(LocalEyesError) as caught:
        extract_data(receipt, fields(["total", "iban"], total=NUMBER, iban=TEXT, note=TEXT))
    error = caught.value.as_json()
    assert (error["code"], error["missing"], error["data"]) == ("missing_value", ["/iban"], {"total": 9})
    assert error["evidence"][0]["found"]
    (request,) = ollama.requests
    jsonschema.validate({"total": None, "iban": None, "note": None}, request.schema)


def test_a_reply_that_breaks_the_schema_is_retried_once_with_the_error(receipt, ollama):
    schema = fields(code=TEXT | {"pattern": r"^R-\d+$"})
    ollama.queue({"code": "2041"}, {"code": "R-2041"}, {"code": 1}, {"code": 2})
    assert extract_data(receipt, schema).meta.attempts == 2
    assert "/code: '2041' does not match" in ollama.requests[1].text
    with pytest.raises(LocalEyesError) as caught:
        extract_data(receipt, schema, instructions="Again")
    assert caught.value.code == "invalid_reply"


def test_a_list_at_the_root(receipt, ollama):
    ollama.queue({"value": ["Rope", "Oars"]})
    result = extract_data(receipt, {"type": "array", "items": TEXT})
    assert [(item.pointer, item.found) for item in result.evidence] == [("/0", True), ("/1", False)]


def test_a_long_document_is_read_in_parts_and_joined(tmp_path, ollama):
    filler = lines(*["The tide comes in and the boats rise with it, as on any other day"] * 35, y=680)
    pages = [text({1: "Rope 4.50", 30: "Tar 3.00, total 7.50"}.get(n, "Nothing")) + filler for n in range(1, 31)]

    def respond(chat):
        seen = json.dumps(chat.facts)
        return {"items": [name for name in ("Rope", "Tar") if name in seen], "total": 7.5 if "7.50" in seen else 4.5}

    ollama.respond = respond
    result = extract_data(saved_pdf(tmp_path / "a.pdf", *pages), fields(items={"items": TEXT}, total=NUMBER))
    assert len(ollama.requests) > 1
    assert result.data == {"items": ["Rope", "Tar"], "total": 7.5}
    assert evidence_of(result)["/total"].page == 30


def test_a_table_too_long_for_one_reply_is_asked_for_in_smaller_parts(tmp_path, ollama):
    names = [f"Rope of {metres} metres, tarred and coiled" for metres in range(120)]

    def respond(chat):
        rows = [row for page in chat.facts["pages"] for row in page["text"].splitlines()]
        return {"items": rows} if len(rows) < 60 else Reply('{"items": ["Rope', stop="truncated")

    ollama.respond = respond
    path = saved_pdf(tmp_path / "a.pdf", *(lines(*names[start : start + 40]) for start in (0, 40, 80)))
    assert extract_data(path, fields(items={"items": TEXT})).data == {"items": names}


def nested(depth):
    return fields(inner=nested(depth - 1)) if depth else TEXT


def doubling(count):
    steps = {f"d{n}": fields(**{side: {"$ref": f"#/$defs/d{n + 1}"} for side in "abcd"}) for n in range(count)}
    return {"$ref": "#/$defs/d0", "$defs": steps | {f"d{count}": TEXT}}


@pytest.mark.parametrize(
    ("schema", "reason"),
    [
        ("{total", "not JSON"),
        ("[1]", "must be a JSON Schema object"),
        ({"total": "number"}, "describes no value"),
        (fields(total={"type": "money"}), "properties.total.type"),
        (fields(code=TEXT | {"pattern": "("}), "not a valid JSON Schema"),
        (fields(total={"$ref": "#/$defs/gone"}), "points to no schema"),
        (fields(total={"$ref": "other.json"}), "remote"),
        ({"$ref": "#/x", "x": {"properties": 3}}, "points to no schema"),
        ({"anyOf": [{"$ref": "#"}]}, "only to itself"),
        (nested(30), "levels deep"),
        pytest.param("[" * 40_000, "levels deep", id="brackets"),
        (doubling(9), "written out"),
    ],
)
def test_a_bad_schema_is_refused_with_the_reason(receipt, schema, reason):
    with pytest.raises(LocalEyesError, match=reason) as caught:
        extract_data(receipt, schema)
    assert caught.value.code == "bad_argument"


def test_a_remote_reference_is_never_fetched(receipt, ollama):
    with pytest.raises(LocalEyesError, match="never fetched"):
        extract_data(receipt, fields(total={"not": {"$ref": f"{ollama.url}/schema.json"}}))
    assert ollama.paths == []


TREE = {"$ref": "#/$defs/t", "$defs": {"t": fields(["name"], name=TEXT, parts={"items": {"$ref": "#/$defs/t"}})}}


@pytest.mark.parametrize(
    ("schema", "reply", "data", "missing"),
    [
        (fields(["a"], a={"type": ["string", "null"]}), {}, {"a": None}, []),
        (fields(a=fields(["b"], b=TEXT)), {"a": {"b": None}}, {}, []),
        (fields(["a"], a=fields(b=TEXT)), {"a": {"b": None}}, {"a": {}}, []),
        (fields(a=fields(["b"], b=TEXT, c=TEXT)), {"a": {"b": None, "c": "x"}}, {"a": {"c": "x"}}, ["/a/b"]),
        (fields(["a"], a={"items": TEXT, "minItems": 2}), {"a": [None, "x", None]}, {"a": ["x"]}, ["/a"]),
        (fields(a={"type": "string", "enum": ["x"]}), {"a": None}, {}, []),
        (fields(["a/b"], **{"a/b": TEXT}), {"a/b": " "}, {}, ["/a~1b"]),
        (TREE, {"name": "a", "parts": [{"name": None, "parts": None}]}, {"name": "a", "parts": []}, []),
    ],
)
def test_nulls_are_dropped_or_kept_as_the_schema_says(schema, reply, data, missing):
    conformed = conform(reply, validator_for(read_schema(schema)))
    assert (conformed.data, conformed.missing) == (data, missing)
    assert "$ref" not in json.dumps(for_model(schema))


def test_a_pattern_that_backtracks_cannot_hang_the_call():
    with pytest.raises(ValueError, match="does not match"):
        conform("a" * 80 + "!", validator_for({"pattern": "^(a+)+$"}))


@pytest.mark.parametrize(
    ("printed", "value", "found"),
    [
        ("Total $1,234.50", 1234.5, True),
        ("Summe 1.234,50 €", 1234.5, True),
        ("Total 1 234,50", 1234.5, True),
        ("TOTAL RM33.90", 33.9, True),
        ("Total.....33.90", 33.9, True),
        ("Total:33.90", "33.9", True),
        ("Rounding -RM 0.02", -0.02, True),
        ("Loss (1,200)", -1200, True),
        ("VAT 7.5%", 0.075, True),
        ("12kg", 12, True),
        ("Mar 9th, 2024", "2024-03-09", True),
        ("09/03/24", "2024-03-09", True),
        ("请付给上海港务局。", "上海港务局", True),
        ("Total 133.90", 33.9, False),
        ("Total 133.90", "33.90", False),
        ("Total 1,234.50", 234.5, False),
        ("Total 1,234", 1.234, False),
        ("Refund -5.00", 5, False),
        ("12-01-19 21:13", 19, False),
        ("12-01-19 21:13", "13", False),
        ("INV-2041", 2041, False),
        ("INV-20415", "INV-2041", False),
        ("jo@example.com", "jo@example", False),
        ("Oban", "ban", False),
    ],
)
def test_values_are_found_whole_in_any_spelling(printed, value, found):
    assert bool(TextIndex(fold(printed)).find(value)) is found


def test_the_model_sees_a_table_as_one_and_a_value_must_stand_in_its_column(tmp_path, ollama):
    rows = [("Item", "Credit", "Debit"), ("Card **12", "", "40.00"), ("Wages", "215.50", ""), ("Rope", "", "9.10")]
    cells = (text(cell, 72 + 120 * x, 700 - 18 * y) for y, row in enumerate(rows) for x, cell in enumerate(row))
    path = saved_pdf(tmp_path / "statement.pdf", "".join(cells))
    ollama.queue({"rows": [{"item": "Wages", "credit": 215.5}, {"item": "Rope", "credit": 9.1}]})
    evidence = evidence_of(
        extract_data(path, fields(rows={"type": "array", "items": fields(item=TEXT, credit=NUMBER)}))
    )
    assert (
        ollama.requests[0]
        .facts["pages"][0]["text"]
        .startswith("| Item | Credit | Debit |\n|---|---|---|\n| Card **12 |  | 40.00 |\n")
    )
    assert (evidence["/rows/0/credit"].found, evidence["/rows/0/credit"].labelled) == (True, True)
    assert not evidence["/rows/1/credit"].found
