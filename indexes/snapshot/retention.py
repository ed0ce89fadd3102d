"""What a store keeps, and the removal of the rest. The caller holds `store.writing()`."""

from datetime import datetime, timedelta
from pathlib import Path

from indexes.snapshot.disk import remove_unless_leased
from indexes.snapshot.layout import layout_of
from indexes.snapshot.manifest import DamageError
from indexes.snapshot.store import Store

KEEP_FOR = timedelta(days=30)
"""How long a snapshot stays after it was last current."""

_GRACE = timedelta(minutes=1)  # A reader may be between making a part and leasing it.


def prune(store: Store, now: datetime) -> None:
    """Keeps the snapshots that are current, rollback points, open in any process, or recent."""

    def is_older(path: Path, age: timedelta) -> bool:
        return path.exists() and path.stat().st_mtime < (now - age).timestamp()

    if not (state := store.state()):
        return
    protected = {state.current, state.previous, *state.earlier}
    for folder in store.snapshots.glob("*"):
        if folder.name not in protected and folder.is_dir() and is_older(folder, KEEP_FOR):
            remove_unless_leased(folder)

    needed = set()
    for version in store.versions():
        try:
            manifest = store.manifest(version)
        except DamageError:
            continue
        needed |= {f"{name}.json.gz" for name in (manifest.updates, *(part.digest for part in manifest.lists))}
        needed |= {manifest.register.digest} if manifest.register else set()
        # Other snapshots' indexes are large, and are built again from their entries if they are ever opened.
        if version in (state.current, state.previous, *state.earlier[:1]):
            layout = layout_of(manifest)
            needed |= {layout.main_key, layout.overlay_key}
    for path in store.entries.glob("*.json.gz"):
        if path.name not in needed:
            path.unlink()
    for folder in store.parts.glob("*"):
        if folder.name.partition("-")[0] not in needed and folder.is_dir() and is_older(folder, _GRACE):
            remove_unless_leased(folder)
