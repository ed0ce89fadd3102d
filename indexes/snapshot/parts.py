"""A snapshot's searchable indexes. Each is named for its entries and the code's recipe, so none is ever misread."""

import os
from collections import defaultdict
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary, WeakValueDictionary

from encoder.embedding.embedder import Embedder
from indexes.entries import Entry, Watchlist
from indexes.matching.name_index import NameIndex, index_recipe, unstored_index, write_name_index
from indexes.snapshot.disk import Lease, discard_if_damaged, verify_folder, write_folder
from indexes.snapshot.layout import layout_of
from indexes.snapshot.manifest import Manifest, RegisterPart, Update
from indexes.snapshot.store import Store

if TYPE_CHECKING:
    from indexes.registry.register_index import RegisterIndex

# A swap that changes one part keeps the other's object, and so whatever the matcher has learnt about it.
_OPEN: WeakValueDictionary[Path, NameIndex] = WeakValueDictionary()
_OPEN_REGISTERS: "WeakValueDictionary[Path, RegisterIndex]" = WeakValueDictionary()
_LEASES: WeakKeyDictionary[NameIndex, Lease] = WeakKeyDictionary()


def open_indexes(store: Store, manifest: Manifest, embedder: Embedder, *, repair: bool = False) -> list[NameIndex]:
    """The main index, then the overlay if it has any entry. A missing one is built from the entries."""

    def open_part(inputs: str, watchlists: Callable[[], Sequence[Watchlist]]) -> NameIndex:
        folder = store.parts.absolute() / f"{inputs}-{index_recipe(embedder)}"
        if repair:
            discard_if_damaged(folder)
        if (index := _OPEN.get(folder)) is None or not folder.is_dir():
            index = _OPEN[folder] = _open(store, folder, watchlists, embedder)
        return index

    layout, updates = layout_of(manifest), store.updates(manifest)
    indexes = [open_part(layout.main_key, lambda: [store.watchlist(part) for part in layout.main])]
    if overlay := _overlay([store.watchlist(part) for part in layout.overlay], updates):
        indexes.append(open_part(layout.overlay_key, lambda: overlay))
    return indexes


def open_register(store: Store, part: RegisterPart) -> "RegisterIndex":
    from indexes.registry.register_index import RegisterIndex

    folder = store.parts.absolute() / part.digest
    if (register := _OPEN_REGISTERS.get(folder)) is None:
        verify_folder(folder)
        register = _OPEN_REGISTERS[folder] = RegisterIndex(folder)
    return register


def _open(store: Store, folder: Path, watchlists: Callable[[], Sequence[Watchlist]], embedder: Embedder) -> NameIndex:
    if folder.is_dir():
        lease = Lease(folder)
        verify_folder(folder)
    elif os.access(store.parts if store.parts.is_dir() else store.folder, os.W_OK):
        lease = write_folder(folder, lambda empty: write_name_index(watchlists(), empty, embedder))
    else:
        return unstored_index(watchlists(), embedder)  # A read-only store from another release.
    index = NameIndex(folder)
    _LEASES[index] = lease
    return index


def _overlay(watchlists: Sequence[Watchlist], updates: Sequence[Update]) -> list[Watchlist]:
    """The lists after the updates, and the updates' entries on other lists; in order of name, and none empty."""
    lists: defaultdict[str, dict[str, Entry]] = defaultdict(dict)
    for watchlist in watchlists:
        lists[watchlist.name] = {entry.id: entry for entry in watchlist.entries}
    for update in updates:
        lists[update.list].pop(update.id, None)
        if update.entry:
            lists[update.list][update.id] = update.entry
    return [Watchlist(name, tuple(entries.values())) for name, entries in sorted(lists.items()) if entries]
