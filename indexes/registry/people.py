"""Which records are the same person. Spelling variants join and namesakes do not."""

import numpy as np
import polars as pl

from encoder.compiled import Array
from encoder.embedding.embedder import Embedder
from encoder.text.letters import spell
from encoder.text.rarity import word_rarities
from encoder.text.vocabulary import Role, roles
from indexes.registry.graph import components
from indexes.registry.keys import folded

MOST_SLIP = 0.13
"""How many typos a letter apart two names with one birth month and one address can be, and still be one person's.

Stephen Clarke and Steven Clark are 0.10 apart, and Wei Wang and Wei Yang 0.14.
"""

RARE_NAME = 20.0
"""The rarity of a name's two rarest words, in nats, from which it and a birth month identify a person at any address.

Priya Patel has 18 and Thaddeus Okonkwo 22.
"""

_NEIGHBOURS = 8
_BATCH = 250_000


def resolve_people(records: pl.DataFrame, embedder: Embedder | None = None) -> pl.Series:
    """A person number for each row of `id`, `name`, `born` and `address`, any of which may be null."""
    records = records.select("id", "name", pl.col("born").dt.month_start(), "address")
    records = records.with_row_index("row")
    first = _first_rows(records, "id", "name", "born", "address")
    records = records.filter(pl.col("row") == first)
    records = records.with_columns(_spellings(records["name"]))
    named, dated, placed = (pl.col(column).is_not_null() for column in ("spelling", "born", "address"))
    without_id = named & pl.col("id").is_null()
    # With two birth months at one address, a record that has none could be the parent's or the child's.
    homes = records.filter(without_id, placed)
    homes = homes.filter(pl.col("born").min().eq_missing(pl.col("born").max()).over("spelling", "address"))
    # The register may know better than the population's table: a name with three birth months is not rare.
    rare = records.filter(dated, pl.col("rarity") >= RARE_NAME)
    rare = rare.filter(pl.col("born").n_unique().over("spelling") < 3)
    edges = pl.concat(
        [
            _equal(records.filter(pl.col("id").is_not_null()), "id"),
            _equal(records.filter(without_id | (named & dated & placed)), "spelling", "born", "address"),
            _equal(homes, "spelling", "address"),
            _equal(rare, "spelling", "born"),
            _spelt_alike(records.filter(named, dated, placed), embedder),
        ]
    )
    people = components(len(first), edges["row"].to_numpy(), edges["other"].to_numpy())
    # Records that name nobody are not one person for being equally empty.
    nobody = first.is_in(records.filter(~named, pl.col("id").is_null())["row"].implode()).to_numpy()
    return pl.Series("person", people[np.where(nobody, np.arange(len(first)), first)], pl.UInt32)


def _spellings(names: pl.Series) -> pl.DataFrame:
    """Each name's `spelling`, which is its words in order of the alphabet without titles, and its `rarity`."""
    titles = [word for word, role in roles().items() if role == Role.TITLE]
    word, is_title = pl.col("word"), pl.col("word").is_in(titles)
    parts = [pl.DataFrame(schema={"spelling": pl.String, "rarity": pl.Float32})]
    for start in range(0, len(names), _BATCH):
        texts = pl.Series("word", folded(names.slice(start, _BATCH).fill_null("").to_list()), pl.String)
        # One row a word: Polars takes many times longer to evaluate an expression inside lists.
        words = texts.str.split(" ").to_frame().with_row_index("name").explode("word")
        # Lord and Khan are surnames too.
        words = words.filter(~is_title | ((~is_title).sum().over("name") < 2))
        distinct = words["word"].unique()
        rarities = word_rarities(spell(distinct.to_list())["key"])
        words = words.with_columns(rarity=word.replace_strict(distinct, rarities))
        by_name = words.group_by("name", maintain_order=True).agg("word", "rarity")
        spelling = word.list.sort().list.join(" ").replace("", None)
        rarity = pl.col("rarity").list.sort().list.tail(2).list.sum().cast(pl.Float32)
        parts.append(by_name.select(spelling=spelling, rarity=rarity))
    return pl.concat(parts)


def _first_rows(records: pl.DataFrame, *columns: str) -> pl.Series:
    """For each record, the first row with its values. Null equals null."""
    hashed = records.select("row", key=records.select(columns).hash_rows())
    return hashed.select(pl.col("row").min().over("key")).to_series()


def _equal(records: pl.DataFrame, *columns: str) -> pl.DataFrame:
    return records.select("row", other=_first_rows(records, *columns)).filter(pl.col("row") != pl.col("other"))


def _spelt_alike(records: pl.DataFrame, embedder: Embedder | None) -> pl.DataFrame:
    """Compares the names that share a birth month and an address.

    Each name meets only its neighbours by first and by last letters, so an agent's crowded address costs no more a
    record than a home.
    """
    records = records.select("row", "name", "spelling", block=records.select("born", "address").hash_rows())
    records = records.filter(pl.col("block").is_duplicated()).unique(["block", "spelling"], keep="first")
    edges = [pl.DataFrame(schema={"row": pl.UInt32, "other": pl.UInt32, "name": pl.String, "other_name": pl.String})]
    for order in (pl.col("spelling"), pl.col("spelling").str.reverse()):
        ordered = records.sort("block", order)
        for step in range(1, _NEIGHBOURS + 1):
            pairs = ordered.with_columns(pl.all().shift(step).name.prefix("other_"))
            pairs = pairs.filter(pl.col("block") == pl.col("other_block"))
            edges.append(pairs.select("row", pl.col("other_row").alias("other"), "name", "other_name"))
    row, other = pl.col("row"), pl.col("other")
    pairs = pl.concat(edges).filter(pl.struct(a=pl.min_horizontal(row, other), b=row + other).is_first_distinct())
    return pairs.filter(_are_variants(pairs, embedder)).select("row", "other")


def _are_variants(pairs: pl.DataFrame, embedder: Embedder | None) -> Array:
    """Whether the matcher links all the words of one name, two at least, to the other's.

    Its score would not do: that discounts common names, which a birth month and an address have already told apart.
    """
    if pairs.is_empty():
        return np.zeros(0, bool)
    from indexes.matching.matcher import Matcher  # Its compiled code takes a while to load.

    found = Matcher(embedder or Embedder()).compare(pairs["name"].to_list(), pairs["other_name"].to_list())
    is_whole = np.minimum(found["query_left_words"], found["listed_left_words"]) == 0
    variants: Array = is_whole & (found["linked"] >= 2) & (found["slip_per_letter"] <= MOST_SLIP)
    return variants
