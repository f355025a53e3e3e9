"""Dicts and lists: finds the texts in them, and builds a copy with those texts changed."""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from datetime import date, time, timedelta
from enum import Enum
from numbers import Number
from pathlib import PurePath
from types import UnionType
from uuid import UUID

from pipeline.errors import Reason, Refused
from pipeline.limits import Limits
from pipeline.masking.fields import Field, Role
from pipeline.masking.trail import Trail

PRINTABLE = str | Number | date | time | timedelta | UUID | PurePath | Enum
"""Values whose `str` shows all that they hold."""


def changed_data(
    data: object,
    change: Callable[[list[Field]], Sequence[object]],
    keys: Collection[object] | None,
    limits: Limits,
    printable: type | UnionType = PRINTABLE,
) -> object:
    """`change` gets all texts at once. Where it returns one as it was, the original object stays."""

    def walk(visit: Callable[[Field], object]) -> object:
        return _Walk(visit, keys, Trail("", limits.json_depth), printable).copy(data, chosen=keys is None)

    fields: list[Field] = []
    walk(fields.append)
    results = iter(change(fields))
    return walk(lambda _: next(results))


@dataclass(frozen=True)
class _Walk:
    visit: Callable[[Field], object]
    keys: Collection[object] | None
    trail: Trail
    printable: type | UnionType

    def copy(self, value: object, *, chosen: bool) -> object:
        if not isinstance(value, Mapping | list | tuple | set | frozenset):
            return self._leaf(value, self.trail.label, Role.VALUE) if chosen else value
        self.trail.enter(is_array=not isinstance(value, Mapping))
        if isinstance(value, Mapping):
            copy: object = dict([self._entry(key, item, chosen=chosen) for key, item in value.items()])
        else:
            items = [self._item(index, item, chosen=chosen) for index, item in enumerate(value)]
            copy = getattr(value, "_make", type(value))(items)
        self.trail.leave()
        return copy

    def _entry(self, key: object, item: object, *, chosen: bool) -> tuple[object, object]:
        self.trail.pass_key("")
        new_key = self._leaf(key, "", Role.KEY) if chosen and isinstance(key, str) else self.copy(key, chosen=chosen)
        self.trail.pass_key(str(key))
        return new_key, self.copy(item, chosen=chosen or key in (self.keys or ()))

    def _item(self, index: int, item: object, *, chosen: bool) -> object:
        self.trail.pass_commas(min(index, 1))
        if isinstance(item, str):
            self.trail.pass_string(item)
        return self.copy(item, chosen=chosen)

    def _leaf(self, value: object, label: str, role: Role) -> object:
        if value is None or isinstance(value, bool):
            return value
        if type(value) in (int, float):
            role = Role.NUMBER
        elif not isinstance(value, self.printable):
            advice = "Turn it into a dict, a list or a string first."
            raise Refused(Reason.UNSUPPORTED, f"inkout cannot look into a {type(value).__name__} object. {advice}")
        text = str.__str__(value) if isinstance(value, str) else str(value)
        result = self.visit(Field(text, label, role))
        return value if result == text else result
