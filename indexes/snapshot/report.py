"""Snapshots and their differences, in words."""

from collections import Counter
from collections.abc import Iterator, Sequence

from encoder.terminal import printable
from indexes.entries import Entry
from indexes.snapshot.diff import Change
from indexes.snapshot.manifest import Manifest
from indexes.snapshot.store import Store

_SIGNS = {"added": "+", "removed": "-", "changed": "~"}


def summary(store: Store, manifest: Manifest) -> dict[str, object]:
    is_current = manifest.version == store.current_version()
    return {
        "version": manifest.version,
        "current": is_current,
        "created": manifest.created,
        "parties": sum(part.parties for part in manifest.lists),
        "lists": manifest.lists,
        "single_updates": len(store.updates(manifest)),
        "register": manifest.register,
        "confirmed": store.confirmations() if is_current else {},
    }


def describe(store: Store, manifest: Manifest) -> Iterator[str]:
    is_current = manifest.version == store.current_version()
    yield f"snapshot {manifest.version}{' (current)' * is_current}, built {manifest.created:%Y-%m-%d %H:%M:%S} UTC"
    rows = [("list", "parties", "names", "published", "format", "source")]
    rows += [
        (p.name, str(p.parties), str(p.names), str(p.published or "-"), p.format, p.source) for p in manifest.lists
    ]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for row in rows:
        yield "  ".join(
            f"{cell:{side}{width}}" for cell, side, width in zip(row, "<>><<<", widths, strict=True)
        ).rstrip()
    for name, count in Counter(update.list for update in store.updates(manifest)).items():
        yield f"single updates to {printable(name)}: {count}"
    if register := manifest.register:
        yield f"company register: {register.companies} companies from {register.source}"
    for source, moment in store.confirmations().items() if is_current else ():
        yield f"followed: {source}, last confirmed {moment:%Y-%m-%d %H:%M:%S} UTC"


def describe_changes(changes: Sequence[Change]) -> Iterator[str]:
    counts = Counter(change.kind for change in changes)
    yield ", ".join(f"{counts[kind]} {kind}" for kind in _SIGNS)
    for change in changes:
        before, after = change.before, change.after
        line = f"{_SIGNS[change.kind]} {change.list} {change.id} {next(filter(None, (after, before))).names[0].text}"
        if before and after:
            fields = [field for field in Entry.__struct_fields__ if getattr(before, field) != getattr(after, field)]
            line += f" ({', '.join(fields)})"
        yield printable(line)
