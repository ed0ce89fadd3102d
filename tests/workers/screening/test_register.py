import json
import subprocess
import sys
from datetime import UTC, datetime

import pytest

from encoder.errors import InputError
from indexes.matching.policy import Policy, Skip
from indexes.registry.build import write_register
from indexes.registry.register_index import RegisterIndex
from workers.events.event import Event, Party
from workers.screening import owners
from workers.screening.context import Context
from workers.screening.screen import Engine

COMPANIES = """\
company_number,name,status
00000001,Amberfield Logistics Ltd,active
00000002,Brackwater Holdings Limited,active
00000003,Cinderhall Foods Ltd,active
00000004,Dovecote Prints Ltd,active
00000005,Elmstead Bakery Ltd,active
00000006,Elmstead Bakery Ltd,dissolved
00000007,Zorvane Maritime Trading LLC,active
SC000008,Fernlea Tankers Ltd,active
751234987,Gorsebank Tiles Ltd,active
"""
HOLDINGS = """\
company_number,owner,birth_date,percent
00000001,Wladimir Albertowitsch Lebedew,1962-04,25
00000001,Perpetua Okonkwo-Drayton,1980-11,25
00000001,Harriet Blythe,1975-02,50
00000002,Evaristo Quintanilla Borrego,1958-07,50
00000003,Brackwater Holdings Ltd,,50
00000004,Evaristo Quintanilla Borrego,1958-07,25-50
00000005,Evaristo Quintanilla Borrego,1958-07,10
SC000008,00000007,,100
"""


@pytest.fixture(scope="module")
def register(tmp_path_factory):
    folder = tmp_path_factory.mktemp("register")
    (folder / "companies.csv").write_text(COMPANIES)
    (folder / "holdings.csv").write_text(HOLDINGS)
    return folder


@pytest.fixture(scope="module")
def index(cli, tmp_path_factory, small_list, register, shell_model):
    folder = tmp_path_factory.mktemp("index")
    built = cli("index", "build", small_list, "--out", folder, "--register", register, "--shell-model", shell_model)
    assert built.returncode == 0, built.stderr
    return folder


@pytest.fixture(scope="module")
def screen(index, embedder):
    from indexes.snapshot.store import Store

    engine, snapshot = Engine(embedder), Store(index).open(embedder)

    def one(party, currency="", **policy):
        events = [Event("other", (Party("Harriet Blythe"),)), Event("e", (Party("Ann Lee"), party), currency=currency)]
        other, decision = engine.screen(events, Context(snapshot, Policy(**policy), datetime.now(UTC)))
        assert (other.outcome, other.companies) == ("clear", ())
        return decision

    return one


def links(evidence):
    return [(link.listed, link.stake, link.query) for link in evidence if link.rule == "holds-shares"]


def test_two_listed_quarters_alert_with_the_chain(screen):
    decision = screen(Party("AMBERFIELD LOGISTICS LIMITED"))
    (company,) = decision.companies
    assert (decision.outcome, company.ownership, company.listed_stake, company.party) == ("alert", "owned", "50%", 1)
    assert [(hit.entry_id, hit.field) for hit in decision.hits] == [
        ("S1", "parties[1].name"),
        ("S3", "parties[1].name"),
    ]
    assert links(decision.hits[0].evidence) == [
        ("Wladimir Albertowitsch Lebedew", "25%", "Amberfield Logistics Ltd (00000001)"),
        ("Perpetua Okonkwo-Drayton", "25%", "Amberfield Logistics Ltd (00000001)"),
    ]
    assert company.shell_model.startswith("simulated-")


def test_ownership_passes_through_companies(screen):
    (hit,) = screen(Party("Cinderhall Foods Ltd")).hits
    assert links(hit.evidence) == [
        ("Brackwater Holdings Limited (00000002)", "50%", "Cinderhall Foods Ltd (00000003)"),
        ("Evaristo Quintanilla Borrego", "50%", "Brackwater Holdings Limited (00000002)"),
    ]
    assert [hit.entry_id for hit in screen(Party("Fernlea Tankers Ltd")).hits] == ["S4"]


@pytest.mark.parametrize(
    ("party", "joined"),
    [
        (Party("AFL", identifiers=("1",)), [("00000001", "number")]),
        (Party(identifiers=("Company No. sc 000008",)), [("SC000008", "number")]),
        (Party("Amberfield Logistics", type="organization"), [("00000001", "name")]),
        (Party("Elmstead Bakery Ltd."), [("00000005", "name")]),
        (Party("Amberfield Logistics Ltd", identifiers=("00000005",)), [("00000001", "name"), ("00000005", "number")]),
        (Party("Amberfield Logistics"), []),
        (Party("Amberfield Logistics GmbH", type="organization"), []),
        (Party("Amberfield Logistic Ltd"), []),
        (Party("Ann Price", type="person", identifiers=("00000001",)), []),
    ],
)
def test_joins_by_number_or_by_a_sure_name(screen, party, joined):
    assert [(company.company_number, company.joined_by) for company in screen(party).companies] == joined


def test_a_listed_company_is_found_by_its_number_and_reported_once(screen):
    (hit,) = screen(Party("ZMT", identifiers=("7",))).hits
    assert (hit.entry_id, hit.evidence[0].rule) == ("S4", "registered-as")
    assert len(screen(Party("Zorvane Maritime Trading LLC")).hits) == 1


@pytest.mark.parametrize(
    ("name", "policy", "outcome", "ownership"),
    [
        ("Dovecote Prints Ltd", {}, "alert", "possibly"),
        ("Dovecote Prints Ltd", {"alert_on_possible_ownership": False}, "clear", "possibly"),
        ("Elmstead Bakery Ltd", {}, "clear", "minority"),
        ("Elmstead Bakery Ltd", {"shell_threshold": 0.0}, "alert", "minority"),
        ("Amberfield Logistics Ltd", {"ownership": "uk"}, "clear", "minority"),
        ("Amberfield Logistics Ltd", {"ownership": "off"}, "clear", "unchecked"),
        ("Amberfield Logistics Ltd", {"skip": (Skip("home", ("small",), currencies=("GBP",)),)}, "clear", "none"),
    ],
)
def test_the_policy_decides_what_alerts(screen, name, policy, outcome, ownership):
    decision = screen(Party(name), "GBP", **policy)
    assert (decision.outcome, decision.companies[0].ownership) == (outcome, ownership)


def test_a_company_number_is_not_a_listed_passport(screen):
    decision = screen(Party("Gorsebank Tiles Ltd"))
    assert (decision.outcome, decision.companies[0].company_number) == ("clear", "751234987")


def test_too_many_owners_is_an_error_and_never_clear(screen, monkeypatch):
    monkeypatch.setattr(owners, "MOST_HOLDINGS", 2)
    assert screen(Party("Amberfield Logistics Ltd")).outcome == "error"
    assert screen(Party("Elmstead Bakery Ltd")).outcome == "clear"


def test_opens_another_releases_keys_and_refuses_a_newer_format(register, shell_model, embedder, tmp_path):
    write_register(register, tmp_path, embedder, shell_model)
    (tmp_path / "names.npy").write_bytes((tmp_path / "numbers.npy").read_bytes())
    (tmp_path / "register.json").write_text(json.dumps({"format": 1, "key_recipe": "other"}))
    assert RegisterIndex(tmp_path).by_name(["Dovecote Prints Ltd"], [False]) == {0: 3}
    (tmp_path / "register.json").write_text(json.dumps({"format": 2}))
    with pytest.raises(InputError, match="upgrade"):
        RegisterIndex(tmp_path)


def test_screening_needs_no_extra():
    code = "import sys, workers.screening.register; print({'polars', 'xgboost'} & sys.modules.keys())"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


def test_on_kafka_a_delisting_ends_the_alert(topics, spawn, register, shell_model, small_list, tmp_path):
    from indexes.snapshot.store import Store
    from tests.fixtures.servers import wait_until

    store = Store(tmp_path / "index")
    spawn(
        "sidecar",
        small_list,
        "--out",
        store.folder,
        "--register",
        register,
        "--shell-model",
        shell_model,
        *topics.flags,
    )
    wait_until(store.current_version, "the first snapshot")
    spawn("worker", "--index", store.folder, *topics.flags)
    event = {"id": "o-1", "parties": [{"name": "Amberfield Logistics Ltd", "type": "organization"}]}
    topics.send("onboarding", event)
    (alert,) = topics.read("alerts", 1)
    assert [hit["entry_id"] for hit in alert["hits"]] == ["S1", "S3"]
    assert [link["stake"] for link in alert["hits"][0]["evidence"][:3]] == ["50%", "25%", "25%"]

    topics.send("watchlist-updates", {"op": "delete", "list": "small", "entry": {"id": "S3"}}, key=b"small:S3")
    sent = [event]

    def decided_on_a_new_snapshot():
        sent.append(event)
        topics.send("onboarding", event)
        decision = topics.read("decisions", len(sent))[-1]
        return decision["versions"]["snapshot"] != alert["versions"]["snapshot"] and decision

    decision = wait_until(decided_on_a_new_snapshot, "the delisting")
    assert (decision["outcome"], decision["hits"]) == ("clear", [])
    assert (decision["companies"][0]["ownership"], decision["companies"][0]["listed_stake"]) == ("minority", "25%")
