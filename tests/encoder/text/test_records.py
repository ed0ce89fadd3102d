import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from rapidfuzz.distance import OSA

from encoder.compiled import kernel
from encoder.lexicon import Lexicon
from encoder.text.edits import edit_cost, edit_scratch
from encoder.text.records import describe
from encoder.text.vocabulary import Role

WORDS = st.text("abcehiklmnorsuvy01", min_size=1, max_size=12)


@kernel
def priced(a, b, limit, scratch):
    return edit_cost(a.letters, a.length, b.letters, b.length, int(a.abjad != b.abjad), limit, scratch)


def cost(a, b, limit=99.0):
    return priced(*describe([a, b]), limit, edit_scratch())


@given(WORDS, WORDS, st.floats(0, 4))
def test_priced_edits_are_symmetric_and_never_dearer_than_plain_ones(a, b, limit):
    assert cost(a, b) == cost(b, a) <= OSA.distance(a, b)
    assert (cost(a, b) == 0) == (a == b)
    assert cost(a, b, limit) == cost(a, b) or min(cost(a, b, limit), cost(a, b)) > limit


@pytest.mark.parametrize(
    ("word", "variant", "typo"),
    [("sergey", "sergei", "sergep"), ("diamond", "diarnond", "diaxond"), ("محمد", "muhammad", "mubarak")],
)
def test_a_rival_spelling_costs_less_than_a_typo(word, variant, typo):
    assert cost(word, variant) < 0.7 < cost(word, typo)


def test_roles_sounds_and_rarity():
    found = describe(["herr", "van", "invoice", "petrovich", "j", "2291", "5ergey", "sergey"])
    expected = [Role.TITLE, Role.PARTICLE, Role.FILLER, Role.PATRONYMIC, Role.INITIAL, Role.NUMBER, 0, 0]
    assert found["role"].tolist() == expected
    assert found["person_rarity"][-2] == found["person_rarity"][-1]
    qadhafi, kaddafi, kamal, smith, trading, unseen = describe(
        ["qadhafi", "kaddafi", "kamal", "smith", "trading", "xqzwt"]
    )
    assert qadhafi["sound"] == kaddafi["sound"] != kamal["sound"]
    assert smith["person_rarity"] < trading["person_rarity"] <= unseen["person_rarity"]
    assert trading["other_rarity"] < smith["other_rarity"]


@pytest.mark.parametrize(
    ("text", "needed"),
    [
        ("Sol S.A. de C.V.", "sol"),
        ("Sol SAdeCV", "sol"),
        ("Общество с ограниченной ответственностью Луч", "luch"),
        ("SIS d.o.o.", "sis"),
        ("A.B.C. Co., Ltd.", "a b c"),
        ("Y.A.S. Ltd", "y a s"),
        ("M.G. S.A.", "m g"),
        ("Joint Venture Stock", "joint venture stock"),
    ],
)
def test_legal_forms(text, needed, embedder):
    lexicon = Lexicon(embedder)
    tokens = lexicon.tokenise([text])
    assert lexicon.spellings.chosen(tokens.rows[:-1][np.logical_not(tokens.forms[:-1])]) == needed.split()
