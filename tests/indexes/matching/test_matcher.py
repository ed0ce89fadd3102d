import csv
from random import Random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from indexes.matching import matcher as matcher_module
from indexes.matching.listed import Kind
from indexes.matching.matcher import Matcher
from indexes.snapshot.store import Store


def matches(matcher, index, texts, kind=Kind.UNSTATED):
    found = matcher.match(matcher.read(texts, [kind] * len(texts)), index, 0.7)
    return sorted((texts[match.place], match.entry_number, match.score, match.evidence()) for match in found)


@pytest.fixture(scope="module")
def sdn(sdn_index, embedder):
    return Store(sdn_index).open(embedder).indexes[0]


@pytest.fixture(scope="module")
def small(small_index, embedder):
    return Store(small_index).open(embedder).indexes[0]


def test_every_strong_listed_name_finds_itself_exactly(sdn, embedder):
    names = [
        (number, name.text) for number, (_, entry) in enumerate(sdn.entries()) for name in entry.names if not name.weak
    ]
    matcher = Matcher(embedder)
    batch = matcher.read([text for _, text in names], [Kind.UNSTATED] * len(names))
    found = {(match.place, match.entry_number) for match in matcher.match(batch, sdn, 0.95) if match.exact}
    assert [text for place, (number, text) in enumerate(names) if (place, number) not in found] == []


def test_matches_depend_on_neither_batch_nor_cache(sdn, shared, embedder, monkeypatch):
    with (shared / "gauntlet/cases.csv").open(encoding="utf-8") as lines:
        names = Random(0).sample(sorted({row["name"] for row in csv.DictReader(lines)}), 1200)
    monkeypatch.setattr(matcher_module, "_WEIGHED_AT_ONCE", 7)
    together = matches(Matcher(embedder), sdn, names)
    monkeypatch.undo()
    monkeypatch.setattr(matcher_module, "_MOST_WORDS", 300)
    forgetful = Matcher(embedder)
    apart = sorted(found for name in reversed(names) for found in matches(forgetful, sdn, [name]))
    assert len(together) > 300
    assert apart == together
    assert len(forgetful._lexicon) < 350
    assert forgetful._lexicon.rows(["limited"])[0] < 150


def test_prepared_words_spare_the_model_and_change_no_match(sdn, shared, embedder, monkeypatch):
    with (shared / "gauntlet/cases.csv").open(encoding="utf-8") as lines:
        names = Random(1).sample(sorted({row["name"] for row in csv.DictReader(lines)}), 2000)
    at_first = embedder.computed
    prepared = matches(Matcher(embedder), sdn, names)
    between = embedder.computed
    monkeypatch.setattr(sdn, "common", None)
    assert matches(Matcher(embedder), sdn, names) == prepared
    assert between - at_first < (embedder.computed - between) / 2


NOISE = st.text(st.characters() | st.sampled_from(" -.al1"), max_size=200)


@given(NOISE, NOISE, st.sampled_from([Kind.UNSTATED, Kind.ORGANIZATION, Kind.FREE_TEXT]))
def test_no_surroundings_hide_a_distinctive_name(small, embedder, before, after, kind):
    text = f"{before} Evaristo Quintanilla Borrego {after}"
    found = matches(Matcher(embedder), small, [text], kind)
    assert any(small.entry(entry)[1].id == "S8" and score >= 0.8 for _, entry, score, _ in found)


def test_a_listed_name_longer_than_the_aligner_takes_is_found(index_of, embedder):
    random = Random(1)
    name = " ".join("".join(random.choices("bdgklmnprstaeiou", k=7)) for _ in range(100))
    index = Store(index_of(own=[{"id": "1", "name": name, "type": "organization"}])).open(embedder).indexes[0]
    assert [score >= 0.8 for _, _, score, _ in matches(Matcher(embedder), index, [name])] == [True]


def test_a_word_that_breaks_the_embedder_does_not_break_the_next_batch(small, embedder, monkeypatch):
    matcher, embed = Matcher(embedder), embedder.embed
    monkeypatch.setattr(embedder, "embed", lambda words: 1 / 0 if "poison" in words else embed(words))
    with pytest.raises(ZeroDivisionError):
        matches(matcher, small, ["poison"])
    assert matches(matcher, small, ["Zorvane Shipping"])
