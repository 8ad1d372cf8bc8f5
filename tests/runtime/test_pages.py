import json
from base64 import b64encode

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from mcp.types import Implementation

from local_eyes import LocalEyesError, api, extract_data, extract_text
from local_eyes.results import to_json
from local_eyes.runtime import fields
from local_eyes.runtime import pages as paging
from local_eyes.runtime.cursor import Position, extent
from local_eyes.runtime.fields import GrowingFields
from local_eyes.runtime.pages import cut_page
from local_eyes.runtime.runner import Runner
from tests.documents import lines, saved_pdf
from tests.pictures import saved_text
from tests.surfaces import all_pages, call_mcp, joined, mcp_client, run_cli

LINES = [f"Row {number} of the long table" for number in range(100, 130)]
items = st.lists(st.dictionaries(st.sampled_from("ab"), st.text(max_size=12) | st.integers(0, 99)), max_size=60)
long_text = st.builds(lambda text, times: text * times, st.text(max_size=30), st.integers(0, 200))
results = st.fixed_dictionaries(
    {
        "text": long_text,
        "lines": items,
        "errors": st.lists(long_text, max_size=3),
        "summary": st.none() | long_text,
        "data": st.fixed_dictionaries({"rows": items, "note": long_text}),
        "changed": st.booleans(),
    }
)


@settings(max_examples=100, derandomize=True, deadline=None)
@given(results, st.integers(1300, 4000))
def test_pages_fit_and_join_up(whole, room):
    position, pages = Position.start(whole), []
    while not pages or position.has_more(whole):
        page = cut_page(whole, position, room)
        assert sum(len(to_json(value)) for value in [*page.fields.values(), page.piece] if extent(value)) <= room
        pages.append(page.fields | {"_meta": {"piece": page.piece}})
        position = page.end
    assert joined(pages) == whole


def test_paging_encodes_each_item_only_a_few_times(monkeypatch):
    whole = {"text": "A line of text\n" * 20_000, "lines": [{"text": f"Line {number}"} for number in range(20_000)]}
    growing, position, encoded = GrowingFields(whole), Position.start(whole), []

    def counting(encode):
        return lambda value: encoded.append(text := encode(value)) or text

    monkeypatch.setattr(paging, "to_json", counting(to_json))
    monkeypatch.setattr(fields, "_as_bytes", counting(fields._as_bytes))
    while position.has_more(whole):
        position = cut_page(whole, position, 4000).end
        position.checksum("key", growing)
    assert sum(map(len, encoded)) < 20 * len(to_json(whole))


@given(st.lists(st.tuples(st.text(max_size=4), st.lists(st.integers(0, 99), max_size=3), st.integers(0, 9))))
def test_a_digest_depends_neither_on_the_units_nor_on_earlier_digests(units):
    growing = GrowingFields()
    for text, numbers, count in units:
        growing.add({"text": text, "numbers": numbers, "title": None})
        fresh = GrowingFields(whole := growing.snapshot())
        for name in ("text", "numbers"):
            assert growing.digest(name, min(count, len(whole[name]))) == fresh.digest(name, count)
    assert growing.snapshot().get("text", "") == "".join(text for text, _, _ in units)


def test_errors_and_summary_come_first():
    whole = {"lines": ["x" * 50] * 20, "errors": ["e" * 50] * 5, "summary": "s" * 100}
    assert cut_page(whole, Position.start(whole), 400).fields == {
        "errors": whole["errors"],
        "summary": whole["summary"],
    }


def test_only_an_item_that_no_page_holds_comes_in_pieces():
    whole = {"errors": ["e" * 500], "lines": ["x" * 900, "y" * 1200]}
    first = cut_page(whole, Position.start(whole), 1000)
    second = cut_page(whole, first.end, 1000)
    assert (first.piece, second.piece, second.fields) == (None, None, {"lines": ["x" * 900]})
    assert cut_page(whole, second.end, 1000).piece["text"].startswith('["yyy')


ROWS = [{"name": f"Article {number} of the winter range", "price": number + 0.5} for number in range(90)]
ROW_SCHEMA = {"type": "object", "properties": {"name": {"type": "string"}, "price": {"type": "number"}}}
LONG_SCHEMA = {
    "type": "object",
    "$comment": "Notes. " * 2000,
    "properties": {"rows": {"type": "array", "items": ROW_SCHEMA}, "iban": {"type": "string"}},
}


@pytest.fixture
def price_list(tmp_path, ollama):
    ollama.queue(*[{"rows": ROWS, "iban": None}] * 2)
    return saved_pdf(tmp_path / "list.pdf", lines("Price list"))


@pytest.mark.anyio
@pytest.mark.parametrize("required", [[], ["iban"]], ids=["result", "error"])
async def test_large_data_and_a_large_schema_keep_to_the_cap_and_lose_nothing(price_list, ollama, required):
    async with mcp_client(env={"LOCAL_EYES_MAX_CHARS": "4000"}) as client:
        pages = await all_pages(client, "extract_data", path=price_list, schema=LONG_SCHEMA | {"required": required})
    assert max(len(to_json(page)) for page in pages) <= 4000
    assert {page.get("code") for page in pages} == {"missing_value" if required else None}
    whole = joined(pages)
    assert (whole["data"], len(whole["evidence"])) == ({"rows": ROWS}, 2 * len(ROWS))
    assert len(ollama.requests) == 1


def test_after_a_restart_a_long_argument_must_be_given_again(price_list, monkeypatch):
    monkeypatch.setenv("LOCAL_EYES_MAX_CHARS", "4000")
    first = extract_data(price_list, LONG_SCHEMA)
    monkeypatch.setattr(api, "_runner", Runner())
    with pytest.raises(LocalEyesError, match="the whole of `schema`"):
        extract_data(**first.meta.next)
    second = extract_data(**first.meta.next | {"schema": LONG_SCHEMA})
    assert json.loads(first.meta.piece.text + second.meta.piece.text) == {"rows": ROWS}


def test_a_data_url_is_not_repeated(table, monkeypatch):
    monkeypatch.setenv("LOCAL_EYES_MAX_CHARS", "2000")
    first = extract_text(f"data:image/png;base64,{b64encode(table.read_bytes()).decode()}", boxes=True)
    assert "base64" not in to_json(first.meta.next)
    assert extract_text(**first.meta.next).lines[0].text == LINES[len(first.lines)]


def test_an_error_does_not_echo_a_huge_argument(tmp_path, monkeypatch):
    monkeypatch.setenv("LOCAL_EYES_ROOT", str(tmp_path))
    with pytest.raises(LocalEyesError, match="outside LOCAL_EYES_ROOT") as failure:
        extract_text("/long" * 700)
    assert len(to_json(failure.value.as_json())) < 2000


@pytest.fixture
def table(tmp_path):
    return saved_text(tmp_path / "table.png", *LINES)


@pytest.mark.anyio
async def test_pages_over_mcp_keep_to_the_bytes_first_read(table):
    whole = extract_text(table, boxes=True).model_dump(mode="json", exclude={"meta"})
    async with mcp_client(env={"LOCAL_EYES_MAX_CHARS": "2000"}) as client:
        first = await call_mcp(client, "extract_text", path=table, boxes=True)
        saved_text(table, "Another file now")
        pages = [first, *await all_pages(client, "extract_text", **first["_meta"]["next"])]
    assert len(pages) > 2
    assert max(len(to_json(page)) for page in pages) <= 2000
    assert joined(pages) == whole


@pytest.mark.anyio
async def test_a_client_known_to_cut_sooner_gets_smaller_pages(tmp_path):
    long = saved_text(tmp_path / "long.png", *LINES * 3)
    async with mcp_client(client_info=Implementation(name="Cline", version="3")) as client:
        pages = await all_pages(client, "extract_text", path=long, boxes=True)
    assert len(pages) > 1
    assert max(len(to_json(page)) for page in pages) < 8000


def test_a_cursor_outlives_its_process_but_not_its_file(table, monkeypatch):
    monkeypatch.setenv("LOCAL_EYES_MAX_CHARS", "2000")
    first = extract_text(table, boxes=True)
    second = json.loads(run_cli("extract_text", table, "--boxes", "--cursor", first.meta.next["cursor"]).stdout)
    assert second["lines"][0]["text"] == LINES[len(first.lines)]

    monkeypatch.setattr(api, "_runner", Runner())
    saved_text(table, *LINES, "And one more")
    with pytest.raises(LocalEyesError) as failure:
        extract_text(**first.meta.next)
    assert failure.value.code == "stale_cursor"


@pytest.mark.parametrize("cursor", ["page 2", "ab-cd-1", "ab-cd-0.0.0.0.0.0.0.0-9.1", 7])
def test_a_made_up_cursor_is_refused(note, cursor):
    with pytest.raises(LocalEyesError, match="cursor"):
        extract_text(note, cursor=cursor)
