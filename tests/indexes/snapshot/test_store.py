import gc
import gzip
import shutil
from datetime import UTC, datetime, timedelta

import pytest

from encoder.errors import InputError
from indexes.entries import Entry, Name
from indexes.snapshot.build import build, revise
from indexes.snapshot.diff import diff
from indexes.snapshot.export import export
from indexes.snapshot.history import roll_back
from indexes.snapshot.manifest import Update
from indexes.snapshot.offer import Offer
from indexes.snapshot.register import RegisterSource
from indexes.snapshot.retention import KEEP_FOR, prune
from indexes.snapshot.store import Store

ADDED = Update("a", "new", Entry("new", (Name("Ilya Vorlan"),)))
REMOVED = Update("a", "0")


@pytest.fixture
def update(store, embedder):
    return lambda *updates: revise(store, [Offer("awaited")], embedder, updates=updates).manifest


def test_the_version_depends_on_the_content_alone(offer, tmp_path, embedder):
    version = offer(a=5, b=6).manifest.version
    (elsewhere := tmp_path / "elsewhere").mkdir()
    copies = [shutil.copy(tmp_path / name, elsewhere) for name in ("b.csv", "a.csv")]
    assert build(Store(elsewhere / "store"), copies, embedder).manifest.version == version
    assert offer(a=5, b=7).manifest.version != version


def test_a_single_update_builds_only_the_overlay(offer, update, store, embedder):
    offer(a=5)
    before = store.open(embedder)
    update(ADDED, REMOVED)
    after = store.open(embedder)
    assert after.indexes[0] is before.indexes[0]
    assert list(after.indexes[1].entries()) == [("a", ADDED.entry)]
    assert after.withdrawn == {("a", "new"), ("a", "0")}
    assert [(change.id, change.kind) for change in diff(store, before.version, after.version)] == [
        ("0", "removed"),
        ("new", "added"),
    ]


def test_a_small_list_beside_a_large_one_changes_only_the_overlay(offer, update, store, embedder, monkeypatch):
    monkeypatch.setattr("indexes.snapshot.layout.SLOW_TO_INDEX", 50)
    monkeypatch.setattr("indexes.snapshot.layout.QUICK_TO_INDEX", 10)
    offer(a=2, large=50)
    before = store.open(embedder)
    offer(a=3, large=50)
    update(ADDED, REMOVED)
    main, overlay = store.open(embedder).indexes
    assert main is before.indexes[0] and len(main) == 50
    assert [entry.id for _, entry in overlay.entries()] == ["1", "2", "new"]


def test_single_updates_survive_builds_and_rollbacks_that_go_further_back_each_time(offer, update, store, embedder):
    for count in (5, 6):
        offer(a=count)
    update(ADDED)
    offer(a=7)
    for count in (6, 5):
        manifest = roll_back(store, embedder)
        assert (manifest.lists[0].parties, store.updates(manifest)) == (count, (ADDED,))
    with pytest.raises(InputError, match="no earlier lists"):
        roll_back(store, embedder)
    assert offer(a=7).manifest.lists[0].parties == 7


@pytest.mark.parametrize("writable", [True, False])
def test_another_release_indexes_the_entries_again(offer, store, embedder, monkeypatch, writable):
    version = offer(a=5).manifest.version
    monkeypatch.setattr("indexes.snapshot.parts.index_recipe", lambda _: "next")
    monkeypatch.setattr("os.access", lambda *_: writable)
    snapshot = store.open(embedder)
    assert (snapshot.version, len(snapshot.indexes[0]), len(list(store.parts.iterdir()))) == (version, 5, 1 + writable)


@pytest.mark.parametrize("pattern", ["state.json", "snapshots/*/*", "entries/*", "parts/*/entries.npy"])
def test_damage_is_refused_and_a_build_mends_it(offer, store, embedder, pattern):
    offer(a=5)
    gc.collect()
    (path,) = store.folder.glob(pattern)
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(InputError, match="damaged"):
        store.open(embedder)
    offer(a=5)
    assert len(store.open(embedder).indexes[0]) == 5


def test_a_newer_format_is_neither_read_nor_overwritten(offer, store, embedder):
    offer(a=5)
    (store.folder / "state.json").write_text('{"format": 2}')
    for attempt in (lambda: store.open(embedder), lambda: offer(a=5)):
        with pytest.raises(InputError, match="needs a newer Wiresieve"):
            attempt()


def test_a_build_that_fails_leaves_the_current_snapshot(offer, store, monkeypatch):
    version = offer(a=5).manifest.version

    def fill_disk(watchlists, folder, embedder):
        (folder / "half").write_text("x")
        raise OSError("No space left on device")

    monkeypatch.setattr("indexes.snapshot.parts.write_name_index", fill_disk)
    with pytest.raises(OSError, match="No space"):
        offer(a=6)
    assert (store.current_version(), len(list(store.parts.iterdir()))) == (version, 1)


def test_retention_spares_what_is_recent_or_open(offer, update, store, embedder):
    offer(a=5)
    versions = [update(Update("a", str(number))).version for number in range(5)]
    opened = store.open(embedder, versions[0])
    prune(store, datetime.now(UTC) + KEEP_FOR - timedelta(days=1))
    assert len(store.versions()) == 6
    prune(store, later := datetime.now(UTC) + KEEP_FOR + timedelta(days=1))
    assert set(store.versions()) == set(versions) - {versions[1], versions[2]}
    del opened
    prune(store, later)
    assert store.versions() == [versions[4], versions[3]]
    assert len(list(store.entries.iterdir())) == 3


def test_an_export_opens_alone(offer, update, store, embedder, tmp_path):
    offer(a=5)
    version = update(ADDED).version
    export(store, version, archive := Store(tmp_path / "archive"))
    shutil.rmtree(store.folder)
    assert list(map(len, archive.open(embedder, version).indexes)) == [5, 1]


def test_a_register_is_kept_across_list_changes_and_guarded(offer, store, embedder, tmp_path):
    def build_with(companies):
        rows = "".join(f"{number:08},FIRM {number} LTD\n" for number in range(1, companies + 1))
        (tmp_path / "companies.csv").write_text("company_number,name\n" + rows)
        return build(store, [tmp_path / "a.csv"], embedder, register=RegisterSource(tmp_path / "companies.csv"))

    without = offer(a=5).manifest.version
    assert build_with(20).manifest.version != without
    assert "from 20 companies to 3" in str(build_with(3).refusals)
    offer(a=6)
    assert len(store.open(embedder).register) == 20


def test_a_store_of_format_1_opens(store, embedder):
    """Never change this to suit new code: users keep such stores for years."""
    files = {
        "state.json": '{"format":1,"current":"c42057ddc8d369b6","previous":null,"earlier":[],"rejected":[]}',
        "snapshots/c42057ddc8d369b6/manifest.json": '{"format":1,"created":"2027-01-02T00:00:00Z",'
        '"updates":"e3eb7a80bb8cf8b03b3043258fbfee4a",'
        '"lists":[{"name":"a","digest":"6744ebdaf950cc4aaccee4ec9c5d012e","parties":1,"names":2,"source":"a.csv"}],'
        '"register":null}',
        "entries/6744ebdaf950cc4aaccee4ec9c5d012e.json.gz": '[{"id":"1","names":[{"text":"VORLAN, Ilya"},'
        '{"text":"Fox","weak":true}],"type":"person","birth_dates":[["1960-01-01","1960-12-31"]],"countries":["RU"],'
        '"identifiers":[["passport","A1234567"]],"programs":["X"]}]',
        "entries/e3eb7a80bb8cf8b03b3043258fbfee4a.json.gz": '[{"list":"a","id":"2","key":"a:2"}]',
    }
    for name, text in files.items():
        (path := store.folder / name).parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(gzip.compress(text.encode()) if name.endswith(".gz") else text.encode())
    snapshot = store.open(embedder)
    _, entry = snapshot.indexes[0].entry(0)
    assert (entry.names[1].weak, entry.birth_dates[0].latest.month, snapshot.withdrawn) == (True, 12, {("a", "2")})
