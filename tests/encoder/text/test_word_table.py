import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from encoder.lexicon import Lexicon
from encoder.text.word_table import add_words, empty_table, find_words

WORDS = st.lists(st.text("abم1", min_size=1, max_size=5), max_size=60)


def table_of(words, seed=0):
    text = "".join(f"{word}  " for word in words).encode()
    table = empty_table(len(words), len(text), seed)
    return table, add_words(table, 0, np.frombuffer(text, np.uint8), len(words))[0]


@given(WORDS, WORDS)
def test_words_are_numbered_as_they_first_come_and_found_again(words, sought):
    distinct = list(dict.fromkeys(words))
    table, numbers = table_of(words)
    assert numbers.tolist() == [distinct.index(word) for word in words]
    assert table.spellings.run(0, len(distinct)) == distinct
    others, their_numbers = table_of(sought, seed=7)
    found = find_words(table, others.spellings, their_numbers)
    assert found.tolist() == [distinct.index(word) if word in distinct else -1 for word in sought]


def test_words_with_one_key_stay_apart():
    words = [f"w{number}" for number in range(300_000)]
    table, numbers = table_of(words)
    keys = table.slots[table.slots > 0] >> 32
    assert len(np.unique(keys)) < len(words)
    assert numbers.tolist() == list(range(len(words)))


def test_a_lexicon_keeps_its_rows_as_it_grows(embedder):
    lexicon, words = Lexicon(embedder), [f"w{number}" for number in range(5000)]
    rows = np.concatenate([lexicon.rows(words[start : start + 50]) for start in range(0, len(words), 50)])
    assert lexicon.rows(words).tolist() == rows.tolist()
    assert lexicon.spellings.chosen(rows) == words
