import json

import msgspec
import pytest
from hypothesis import given
from hypothesis import strategies as st

from encoder.errors import InputError
from workers.events.json_events import read_json, read_plain_events
from workers.events.reader import EventReader
from workers.events.settings import EventSettings
from workers.screening.fields import Texts

NAME = "Ziv Qorbat"


def read(record, **settings):
    payload = record if isinstance(record, bytes | None) else json.dumps(record).encode()
    (event,) = EventReader(EventSettings(**settings)).read(payload)
    return event


def test_the_documented_event():
    party = {"role": "creditor", "name": NAME, "type": "person", "birth_date": "1962", "identifiers": ["A1"]}
    record = {"id": "p-1", "parties": [party], "text": "INV 1", "amount": "12.50", "currency": "EUR"}
    assert json.loads(msgspec.json.encode(read(record))) == record


def test_numbers_nulls_and_other_spellings_are_accepted():
    event = read({"id": 7, "amount": 12.5, "text": None, "parties": [{"Name": NAME, "type": "Individual"}]})
    assert (event.id, event.amount, event.error) == ("7", "12.5", "")
    assert (event.parties[0].name, event.parties[0].type) == (NAME, "person")


@pytest.mark.parametrize(
    ("record", "cause"),
    [
        (None, "empty"),
        (b" ", "empty"),
        (b'{"id": "1", "text": "Ziv Qorbat', "broken JSON"),
        (b'{"id": "1", "text": "Ziv Qorbat\xe9"}', "UTF-8"),
        (b"Ziv Qorbat", "not a JSON object"),
        (b"\x1f\x8b\x08", "compressed"),
        (b"\0\0\0\0\x01\x02", "--schema-registry"),
        (b"[" * 100_000, "nested"),
        (b'{"id": "1", "x": ' + b"[" * 40 + b"]" * 40 + b"}", "nested"),
        ([NAME], "must be a JSON object"),
        ([], "must be a JSON object"),
        ({"text": NAME}, "no id"),
        ({"id": " ", "text": NAME}, "no id"),
        ({"id": "1"}, "nothing to screen"),
        ({"id": "1", "parties": [{"name": " ", "country": "DE"}], "sent": "2026-01-01"}, "nothing to screen"),
        ({"id": "1", "parties": NAME}, "parties must be a list"),
        ({"id": "1", "parties": [NAME]}, "parties[0] must be an object"),
        ({"id": "1", "parties": [{"name": [NAME]}]}, "parties[0].name must be a string"),
        ({"id": "1", "parties": [{"name": 5}]}, "parties[0].name must be a string"),
        ({"id": "1", "parties": [{"name": "A", "type": NAME}]}, "type must be person"),
        ({"id": "1", "partys": [{"name": NAME}]}, "misspelling of 'parties'"),
        ({"id": "1", "text": "x", "parties": [{"nmae": NAME}]}, "misspelling of 'name'"),
        ({"id": "1", "parties": [{"name": "A"}] * 1001}, "more than 1,000 parties"),
        ({"id": "1", "text": "x" * 1_000_001}, "characters to screen"),
        ({"id": "1", "text": "x" * 5_000_000}, "4 MiB"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_an_error_names_its_cause_and_quotes_no_data(record, cause):
    error = read(record).error
    assert cause in error
    assert "Qorbat" not in error


@pytest.mark.parametrize(
    "payload",
    [
        rb'{"id": "1", "parties": [{"name": "Ziv Qorbat", "name": "Mary"}]}',
        rb'{"id": "1", "parties": [{"name": "Ziv Qorbat"}], "parties": [{"name": "Mary"}]}',
        rb'{"id": "1", "text": "Ziv Qorbat", "t\u0065xt": "\u0022\u0022\u0022\u0022"}',
    ],
)
def test_a_repeated_key_hides_nothing(payload):
    event = read(payload)
    assert "twice" in event.error
    assert NAME in Texts([event]).texts


def test_a_sender_cannot_set_what_only_readers_fill():
    event = read(
        {"id": "1", "error": "made up", "passages": [["a", NAME]], "parties": [{"name": "A", "field": "Dbtr"}]}
    )
    assert (event.error, event.parties[0].field) == ("", "parties[0].name")
    assert {passage.field for passage in event.passages} >= {"error", "passages[0][1]", "parties[0].field"}


def test_padding_hides_no_name():
    assert read({"id": "1", "name": " " * 5000 + NAME}).parties[0].name == NAME
    event = read({"id": "1", "parties": [{"name": "x " * 5000 + NAME}]})
    assert event.error == "parties[0].name is longer than 2,000 characters"
    assert event.passages[0].text.endswith(NAME)


def test_a_firms_own_shape_is_mapped():
    record = {
        "meta": {"ref": "r-1", "host": "node seven"},
        "payer": {"first": "Ziv", "last": "Qorbat", "home": {"street": "1 Mill Road", "city": "Leeds"}},
        "payees": [{"title": "Acme Ltd", "iban": "DE1"}, {"title": "Bolt AG", "iban": "CH2"}],
        "memo": "for Mary Walker",
    }
    rules = ("id=meta.ref", "debtor.name=payer.first+payer.last", "debtor.address=payer.home")
    rules += ("creditor.name=payees[].title", "payees.iban=creditor.account")
    event = read(record, map=rules, ignore=("meta.host",))
    assert (event.id, event.error) == ("r-1", "")
    assert {(party.role, party.name, party.account, party.field) for party in event.parties} == {
        ("debtor", NAME, "", "payer.first+payer.last"),
        ("creditor", "Acme Ltd", "DE1", "payees[0].title"),
        ("creditor", "Bolt AG", "CH2", "payees[1].title"),
    }
    assert [(passage.field, passage.is_address) for passage in event.passages] == [
        ("payer.home.city", True),
        ("memo", False),
    ]


def test_a_name_in_parts_is_joined_unasked():
    event = read({"id": "1", "customer": {"lastName": "Qorbat", "firstName": "Ziv"}})
    assert [party.name for party in event.parties] == [NAME]


@pytest.mark.parametrize("rules", [("nom=x",), ("name",), ("name=x", "text=x"), ("debtor.id=x",)])
def test_a_faulty_mapping_is_refused_at_once(rules):
    with pytest.raises(InputError):
        EventReader(EventSettings(map=rules))


KEYS = st.sampled_from(["parties", "name", "Name", "text", "address", "type", "note", "first_name", "error", "x"])
VALUES = st.recursive(
    st.none() | st.booleans() | st.integers() | st.text(max_size=8) | st.just(NAME),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(KEYS, inner, max_size=4),
    max_leaves=12,
)


@given(st.dictionaries(KEYS, VALUES, max_size=4))
def test_a_name_anywhere_is_screened_or_an_error(record):
    event = read({"id": "1", **record})
    assert "reader failed" not in event.error
    assert event.error or json.dumps(record).count(NAME) == " ".join(Texts([event]).texts).count(NAME)


@given(
    st.lists(st.dictionaries(st.sampled_from(["name", "role", "address"]), st.text(max_size=6))), st.text(max_size=6)
)
def test_the_short_cut_and_the_general_path_screen_the_same(parties, text):
    payload = json.dumps({"id": "1", "parties": parties, "text": text}).encode()
    if plain := read_plain_events([payload])[0]:
        (general,) = read_json(payload, EventReader().fields)
        assert not general.error
        assert [text for text in Texts([plain]).texts if text.strip()] == Texts([general]).texts


def test_a_repeated_key_is_noticed_among_plain_events():
    plain = [b'{"id": "%d", "parties": [{"name": "Jo Li", "type": null}]}' % number for number in range(300)]
    plain[200] = b'{"id": "200", "text": "Evaristo Quintanilla", "text": "rent"}'
    plain[7] = b"{"
    events = [event for (event,) in EventReader().read_each(plain)]
    assert [number for number, event in enumerate(events) if event.error] == [7, 200]
    assert [event.id for event in events[8:]] == [str(number) for number in range(8, 300)]
