"""Puts values back, written as the place where they land demands."""

from collections.abc import Iterable, Iterator

from pipeline.limits import Limits
from pipeline.masking.entries import Entry
from pipeline.masking.fields import Field, Role, fields_of
from pipeline.masking.offsets import Edit, edited
from pipeline.masking.vault import Vault


def restore(text: str, vault: Vault, limits: Limits) -> str:
    """Placeholders that the vault did not issue stay as they are."""
    return edited(text, restorations(text, vault, limits))


def restorations(text: str, vault: Vault, limits: Limits) -> list[Edit]:
    """One edit for each placeholder that the vault issued."""
    places = [Edit(*match.span(), match[0]) for match in vault.form.pattern.finditer(text)]
    entries = vault.entries([place.text for place in places])
    places = [place for place in places if place.text in entries]
    if not any(entry.depends_on_json for entry in entries.values()):
        return [place._replace(text=entries[place.text].value) for place in places]
    fields = fields_around([place.start for place in places], text, limits)
    return [_fitted(place, entries[place.text], field) for place, field in zip(places, fields, strict=True)]


def fields_around(positions: Iterable[int], text: str, limits: Limits) -> Iterator[Field]:
    """For each of the rising positions, the field that holds it."""
    fields, end = fields_of(Field(text), limits.json_depth), 0
    for position in positions:
        while end <= position:
            field = next(fields)
            end = field.at(len(field.text))
        yield field


def _fitted(place: Edit, entry: Entry, field: Field) -> Edit:
    if entry.is_number and field.role is Role.VALUE and field.text == place.text:
        return Edit(field.at(-1), field.at(len(field.text) + 1), entry.value)
    return place._replace(text=entry.written(field.depth))
