import numpy as np
import pytest

from encoder.embedding.embedder import SCALE
from encoder.errors import InputError
from indexes.snapshot.store import Store
from workers.evaluation.charts import radar
from workers.evaluation.neighbours import graph_recall, nearest_words


@pytest.fixture(scope="module")
def indexes(small_index, embedder):
    return Store(small_index).open(embedder).indexes


def test_the_plot_keeps_true_distances(indexes, embedder):
    neighbours = nearest_words("lebedew", indexes, embedder, 5)
    centre, nearest = embedder.embed(["lebedew", "lebedev"]) / SCALE
    assert neighbours[0][:2] == ("lebedev", pytest.approx(np.linalg.norm(centre - nearest)))
    dots = radar("lebedew", neighbours).axes[0].collections[1].get_offsets()
    assert sorted(dots[:, 1]) == [neighbour.distance for neighbour in neighbours]


def test_only_words_that_the_list_holds_are_shown(indexes, embedder):
    found = {neighbour.word for neighbour in nearest_words("cholryong", indexes, embedder, 40)}
    assert {"chol", "ryong"} & found
    assert "cholryong" not in found


def test_one_neighbour(indexes, embedder):
    assert nearest_words("lebedev", indexes, embedder, 1)[0][:2] == ("lebedev", 0)


@pytest.mark.parametrize("word", ["", "x", "12345"])
def test_a_word_without_a_vector_is_refused(indexes, embedder, word):
    with pytest.raises(InputError, match="two letters"):
        nearest_words(word, indexes, embedder, 5)


def test_graph_recall_falls_when_the_graph_loses_neighbours(indexes, embedder, monkeypatch):
    index, words = indexes[0], ["lebedew", "mohamed", "industry"]
    assert graph_recall(words, index, embedder) > 0.9
    half = index.nearest(embedder.embed(words))[:, :6]
    monkeypatch.setattr(index, "nearest", lambda vectors: half[::-1])
    assert graph_recall(words, index, embedder) <= 0.5


def test_the_command(cli, small_index, tmp_path):
    done = cli("neighbours", "Лебедев", "--index", small_index, "--count", 3, "--plot", tmp_path / "plot.svg")
    assert done.stdout.splitlines()[0] == "0.000\tlebedev"
    assert len(done.stdout.splitlines()) == 3
    assert "<svg" in (tmp_path / "plot.svg").read_text()
