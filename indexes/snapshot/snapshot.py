"""An open snapshot: everything that screening needs to know about the lists, and never changing."""

from dataclasses import dataclass, field
from typing import TYPE_CHECKING

from encoder.embedding.embedder import Embedder
from indexes.matching.name_index import NameIndex
from indexes.snapshot.disk import Lease
from indexes.snapshot.manifest import ListPart
from indexes.snapshot.parts import open_indexes, open_register
from indexes.snapshot.store import Store

if TYPE_CHECKING:
    from indexes.registry.register_index import RegisterIndex


@dataclass(frozen=True, eq=False)
class Snapshot:
    """`indexes` holds the main index and then, if there is one, the overlay of single updates and small lists.

    `withdrawn` is the (list, id) of every single update: those entries of the first index no longer count.
    """

    version: str
    indexes: tuple[NameIndex, ...]
    withdrawn: frozenset[tuple[str, str]] = frozenset()
    lists: tuple[ListPart, ...] = ()
    register: "RegisterIndex | None" = None
    lease: Lease | None = field(default=None, repr=False)

    def counts(self, index: NameIndex, list_name: str, entry_id: str) -> bool:
        """Whether this entry of one of the indexes is in force."""
        return index is not self.indexes[0] or (list_name, entry_id) not in self.withdrawn


def open_snapshot(store: Store, embedder: Embedder, version: str) -> Snapshot:
    lease = store.lease(version)
    manifest = store.manifest(version)
    for part in manifest.lists:
        store.read_entries(part.digest)  # A decision must be traceable to the entries, so they must be sound too.
    withdrawn = frozenset((update.list, update.id) for update in store.updates(manifest))
    indexes = tuple(open_indexes(store, manifest, embedder))
    register = open_register(store, manifest.register) if manifest.register else None
    return Snapshot(version, indexes, withdrawn, manifest.lists, register, lease)
