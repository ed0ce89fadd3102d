"""A folder of immutable snapshots, one of them current.

state.json                       which snapshot is current; replaced in one step
snapshots/VERSION/manifest.json  what a snapshot is made of
entries/DIGEST.json.gz           a list's entries, or the single updates: the stored truth
parts/KEY/                       a searchable index, derived from entries, or a company register
followed.json                    when a sidecar last confirmed each source
"""

import gzip
import re
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from datetime import datetime
from pathlib import Path
from typing import TYPE_CHECKING

import msgspec

from encoder.errors import InputError
from indexes.entries import Entry, Watchlist
from indexes.snapshot.disk import Lease, exclusively, write_file
from indexes.snapshot.manifest import FORMAT, DamageError, ListPart, Manifest, Update, decode_versioned, digest

if TYPE_CHECKING:
    from encoder.embedding.embedder import Embedder
    from indexes.snapshot.snapshot import Snapshot


class State(msgspec.Struct, frozen=True):
    """`earlier` has the last version of each former set of lists, newest first. `rejected` lists were rolled back."""

    format: int
    current: str
    previous: str | None = None
    earlier: tuple[str, ...] = ()
    rejected: tuple[str, ...] = ()


class _Followed(msgspec.Struct):
    format: int
    confirmed: dict[str, datetime]


class Store:
    """Any number of processes may read. Writers take turns through `writing`."""

    def __init__(self, folder: Path | str) -> None:
        self.folder = Path(folder)
        self.snapshots = self.folder / "snapshots"
        self.entries = self.folder / "entries"
        self.parts = self.folder / "parts"
        self._state = self.folder / "state.json"
        self._followed = self.folder / "followed.json"

    def current_version(self) -> str | None:
        """Cheap enough to ask before every batch."""
        state = self.state()
        return state.current if state else None

    def previous_version(self) -> str:
        if (state := self.state()) and state.previous:
            return state.previous
        raise InputError(f"{self.folder} has had no snapshot before {self._or_current(None)}")

    def open(self, embedder: "Embedder", version: str | None = None) -> "Snapshot":
        """The current snapshot or the one named, verified. It is not removed while the result lives."""
        from indexes.snapshot.snapshot import open_snapshot

        return open_snapshot(self, embedder, self._or_current(version))

    def manifest(self, version: str | None = None) -> Manifest:
        path = self._folder_of(version := self._or_current(version)) / "manifest.json"
        manifest = decode_versioned(path.read_bytes(), Manifest, path)
        if manifest.version != version:
            raise DamageError(path, "it does not match its version")
        return manifest

    def versions(self) -> list[str]:
        """Every kept snapshot, the one most lately current first."""
        manifests = self.snapshots.glob("[!.]*/manifest.json")
        return [path.name for path in sorted((m.parent for m in manifests), key=lambda path: -path.stat().st_mtime_ns)]

    def lease(self, version: str) -> Lease:
        return Lease(self._folder_of(version))

    def watchlist(self, part: ListPart) -> Watchlist:
        """The list as its source gave it, without single updates."""
        entries = msgspec.json.decode(self.read_entries(part.digest), type=tuple[Entry, ...])
        return Watchlist(part.name, entries, part.format, part.published)

    def updates(self, manifest: Manifest) -> tuple[Update, ...]:
        if not manifest.updates:
            return ()
        return msgspec.json.decode(self.read_entries(manifest.updates), type=tuple[Update, ...])

    def confirmations(self) -> dict[str, datetime]:
        """When each followed source was last found to agree with the current snapshot."""
        try:
            return decode_versioned(self._followed.read_bytes(), _Followed, self._followed).confirmed
        except FileNotFoundError:
            return {}

    def refreshed(self) -> datetime | None:
        """When the stalest followed source was last confirmed; None if no sidecar has followed any."""
        return min(self.confirmations().values(), default=None)

    def record_confirmations(self, confirmed: Mapping[str, datetime]) -> None:
        write_file(self._followed, msgspec.json.encode(_Followed(FORMAT, dict(confirmed))))

    def state(self) -> State | None:
        try:
            return decode_versioned(self._state.read_bytes(), State, self._state)
        except (FileNotFoundError, NotADirectoryError):
            return None

    @contextmanager
    def writing(self) -> Iterator[None]:
        self.folder.mkdir(parents=True, exist_ok=True)
        with exclusively(self.folder):
            yield

    def write_state(self, state: State) -> None:
        write_file(self._state, msgspec.json.encode(state))

    def write_manifest(self, manifest: Manifest) -> None:
        content = msgspec.json.format(msgspec.json.encode(manifest))
        write_file(self.snapshots / manifest.version / "manifest.json", content)

    def read_entries(self, name: str) -> bytes:
        path = self.entries / f"{name}.json.gz"
        try:
            content = gzip.decompress(path.read_bytes())
        except (FileNotFoundError, gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise DamageError(path, str(error)) from None
        if digest(content) != name:
            raise DamageError(path, "it does not match its checksum")
        return content

    def write_entries(self, content: bytes) -> str:
        """Stores the content, unless a sound copy is there already, and gives its digest."""
        name = digest(content)
        try:
            self.read_entries(name)
        except InputError:
            write_file(self.entries / f"{name}.json.gz", gzip.compress(content, 3, mtime=0))
        return name

    def _or_current(self, version: str | None) -> str:
        if found := version or self.current_version():
            return found
        raise InputError(f"{self.folder} holds no snapshot: make one with 'wiresieve index build SOURCE --out DIR'")

    def _folder_of(self, version: str) -> Path:
        if re.fullmatch("[0-9a-f]{16}", version) and (self.snapshots / version / "manifest.json").is_file():
            return self.snapshots / version
        if version == self.current_version():
            raise DamageError(self.folder, "the current snapshot is missing")
        raise InputError(f"{self.folder} holds no snapshot {version[:40]}")
