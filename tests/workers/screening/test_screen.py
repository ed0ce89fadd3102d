from datetime import UTC, datetime, timedelta

import pytest

from indexes.snapshot.store import Store
from wiresieve import InputError, Policy, Screener
from workers.events.event import Event, Party
from workers.screening.context import Context
from workers.screening.screen import Engine

NAME, VARIANT = "Vladimir Albertovich Lebedev", "Wladimir Lebedew"


@pytest.fixture(scope="module")
def screener(small_index):
    return Screener(small_index, threshold=0.3)


def score(screener, name, **details):
    return max(hit.score for hit in screener.screen_name(name, **details).hits)


def test_details_that_agree_raise_a_hit_and_those_that_conflict_lower_it(screener):
    plain = score(screener, VARIANT)
    assert score(screener, VARIANT, birth_date="23/04/1962") > score(screener, VARIANT, birth_date="1962") > plain
    assert score(screener, VARIANT, country="Russia") > plain
    assert score(screener, VARIANT, birth_date="1990-01-01") < plain
    assert score(screener, VARIANT, nationality="DE") < plain


@pytest.mark.parametrize("neutral", [{"country": "DE"}, {"birth_date": "unknown"}, {"birth_date": "1962-11-01"}])
def test_living_abroad_and_doubtful_dates_are_neutral(screener, neutral):
    assert score(screener, VARIANT, **neutral) == score(screener, VARIANT)


def test_a_birth_date_lifts_a_name_that_alone_is_too_weak(small_index):
    screener = Screener(small_index)
    assert screener.screen_name("V. Lebedev").outcome == "clear"
    (hit,) = screener.screen_name("V. Lebedev", birth_date="1962-04-23").hits
    assert hit.evidence[-1].rule == "birth-date-agrees"


def test_no_conflict_clears_an_exact_name_unless_the_policy_says_so(small_index):
    lies = {"type": "vessel", "birth_date": "1999-01-01", "nationality": "FR"}
    assert Screener(small_index, threshold=0.97).screen_name(NAME, **lies).outcome == "alert"
    lenient = Policy(threshold=0.97, conflicts_can_clear=True)
    assert Screener(small_index, policy=lenient).screen_name(NAME, **lies).outcome == "clear"


def test_every_party_and_text_is_screened_and_named(small_index):
    parties = [{"name": "Ann Lee"}, {"name": NAME, "address": "c/o Zorvane Maritime Trading LLC, Dock 4"}]
    decision = Screener(small_index).screen({"id": "1", "parties": parties, "text": "freight MV Halcyon Drifter"})
    assert {(hit.field, hit.entry_id) for hit in decision.hits} == {
        ("parties[1].name", "S1"),
        ("parties[1].address", "S4"),
        ("text", "S6"),
    }


@pytest.mark.parametrize("name", ["???", "\u200b", "😀"])
def test_a_name_without_letters_is_an_error_each_time(screener, name):
    assert [screener.screen_name(name).outcome for _ in range(2)] == ["error", "error"]


def test_an_event_that_was_not_read_whole_is_an_error_that_keeps_its_hits(small_index, embedder):
    context = Context(Store(small_index).open(embedder), Policy(), datetime.now(UTC))
    (decision,) = Engine(embedder).screen([Event("1", (Party(NAME),), error="cut short")], context)
    assert (decision.outcome, decision.error, decision.hits[0].entry_id) == ("error", "cut short", "S1")


@pytest.mark.parametrize(("days", "outcome"), [(2.9, "clear"), (3.1, "error")])
def test_stale_lists_clear_nothing(small_index, embedder, days, outcome):
    now = datetime.now(UTC)
    context = Context(Store(small_index).open(embedder), Policy(), now, refreshed=now - timedelta(days=days))
    decisions = Engine(embedder).screen([Event("1", (Party("Ann Lee"),)), Event("2", (Party(NAME),))], context)
    assert [decision.outcome for decision in decisions] == [outcome, "alert"]


def test_a_name_that_was_clear_alerts_under_a_new_list_or_policy(small_index, index_of, embedder):
    engine, events, now = Engine(embedder), [Event("1", (Party("Norvik Bolt"),))], datetime.now(UTC)
    small, other = (Store(i).open(embedder) for i in (small_index, index_of(own=[{"id": "1", "name": "Norvik Bolt"}])))
    renamed = Policy(equivalents=(("Norvik Bolt", "Zorvane Shipping"),))
    steps = [(small, Policy()), (small, Policy()), (other, Policy()), (small, Policy()), (small, renamed)]
    outcomes = [engine.screen(events, Context(snapshot, policy, now))[0].outcome for snapshot, policy in steps]
    assert outcomes == ["clear", "clear", "alert", "clear", "alert"]


def test_one_party_on_two_lists_is_one_finding_and_a_namesake_is_not(index_of):
    def listed(id, born):
        return [{"id": id, "name": NAME, "type": "person", "birth_date": born}]

    index = index_of(a=listed("1", "1962-04-23"), b=listed("2", "1962"), c=listed("3", "1980"))
    hits = Screener(index).screen_name(VARIANT).hits
    assert {hit.list: hit.finding for hit in hits} == {"a": "a:1", "b": "a:1", "c": "c:3"}


@pytest.fixture
def with_policy(small_index, tmp_path):
    def make(text, **options):
        (tmp_path / "policy.toml").write_text(text)
        return Screener(small_index, policy=tmp_path / "policy.toml", **options)

    return make


def test_thresholds_by_topic_list_and_type(with_policy):
    text = '[[thresholds]]\ntopic = "payments"\nlist = "small"\ntype = "person"\nthreshold = 1.0\n'
    assert with_policy(text, topic="payments").screen_name(VARIANT).outcome == "clear"
    assert with_policy(text, topic="payments").screen_name("Zorvain Shipping").outcome == "alert"
    assert with_policy(text, topic="onboarding").screen_name(VARIANT).outcome == "alert"


def test_a_skipped_list_is_recorded(with_policy):
    screener = with_policy('[[skip]]\nname = "instant"\nlists = ["small"]\ncurrencies = ["EUR"]\nroles = ["debtor"]\n')

    def pay(role, **event):
        return screener.screen({"id": "1", "parties": [{"role": role, "name": NAME}], **event})

    skipped = pay("debtor", currency="eur")
    assert skipped.outcome == "clear"
    assert [(found.list, found.field, found.rule) for found in skipped.skipped] == [
        ("small", "parties[0].name", "instant")
    ]
    for decision in (pay("creditor", currency="EUR"), pay("debtor", currency="USD"), pay("debtor")):
        assert (decision.outcome, decision.skipped) == ("alert", ())


def test_the_policy_version_follows_its_content_alone(with_policy):
    assert with_policy("# ours\nthreshold = 0.80").policy.version == Policy().version
    assert with_policy("threshold = 0.7").policy.version != Policy().version


def test_a_rule_can_be_switched_off(with_policy):
    assert with_policy("").screen_name("ZorvaneShipping").outcome == "alert"
    hits = with_policy('disabled_rules = ["joined"]').screen_name("ZorvaneShipping").hits
    assert "joined" not in [found.rule for hit in hits for found in hit.evidence]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("treshold = 1", "treshold"),
        ("threshold = 80", "threshold"),
        ("[[", "policy.toml"),
        ('equivalents = [["a"]]', "two"),
    ],
)
def test_a_bad_policy_is_refused_with_its_cause(with_policy, text, cause):
    with pytest.raises(InputError, match=cause):
        with_policy(text)


def test_a_vessel_named_for_a_country_is_not_found_in_addresses_there(index_of):
    screener = Screener(index_of(own=[{"id": "1", "name": "JAMAICA", "type": "vessel"}]))
    assert screener.screen_name("Ann Lee", address="4 Hope Road, Kingston, Jamaica").outcome == "clear"
    assert screener.screen({"id": "1", "text": "bunkers for MV Jamaica"}).outcome == "alert"
