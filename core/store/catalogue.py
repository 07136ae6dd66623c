"""What the store holds now. Readers take no lock."""

from contextlib import suppress

from core.errors import InputError
from core.runtime import workspace
from core.runtime.locks import locked
from core.store import manifest, migration, visibility
from core.store.dataset import Dataset
from core.store.manifest import Manifest


def dataset(name: str) -> Dataset:
    return visible().named(name).dataset


def datasets() -> list[Dataset]:
    """Every dataset but those in the bin: real ones first, then by name."""
    living = (entry.dataset for entry in visible().living.values())
    return sorted(living, key=lambda found: (found.simulated, found.name.casefold()))


def binned() -> list[Dataset]:
    """The deleted datasets that have not been purged, the last deleted first."""
    entries = list(visible().entries.values())
    return [
        entry.dataset for entry in reversed(entries) if entry.deleted and visibility.is_whole(entry.dataset)
    ]


def visible() -> Manifest:
    return visibility.seen(current())


def current() -> Manifest:
    """Everything. An older workspace is migrated on the way or, if it is read-only, read as it is."""
    marks = manifest.purge_marks()  # first, since they go once the manifest has been rewritten
    content = manifest.stored()
    if content["format"] < manifest.FORMAT and workspace.is_writable():
        with suppress(InputError), locked("store", patience=0) as alone:
            if alone:
                migrate()
        content = manifest.stored()
    with manifest.naming_damage():
        decode = manifest.decode if content["format"] == manifest.FORMAT else migration.as_format_2
        return manifest.without_purged(decode(content), marks)


def migrate() -> None:
    """Call it under the writer's lock."""
    if (content := manifest.stored())["format"] < manifest.FORMAT:
        migration.migrate(content)
