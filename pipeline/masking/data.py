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
from pipeline.masking.fields import Field, Role, label_of, too_deep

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
    fields: list[Field] = []
    _Walk(fields.append, keys, limits.json_depth, printable).copy(data)
    results = iter(change(fields))
    return _Walk(lambda _: next(results), keys, limits.json_depth, printable).copy(data)


@dataclass(frozen=True)
class _Walk:
    visit: Callable[[Field], object]
    keys: Collection[object] | None
    levels: int
    printable: type | UnionType

    def copy(self, data: object) -> object:
        return self._copy(data, (), 0, chosen=self.keys is None)

    def _copy(self, value: object, path: tuple[str, ...], level: int, *, chosen: bool) -> object:
        if not isinstance(value, Mapping | list | tuple | set | frozenset):
            return self._leaf(value, label_of(path), Role.VALUE) if chosen else value
        if level == self.levels:
            raise too_deep(self.levels)
        if isinstance(value, Mapping):
            return {
                self._key(key, level) if chosen else key: self._copy(
                    item, (*path[-1:], str(key)), level + 1, chosen=chosen or key in (self.keys or ())
                )
                for key, item in value.items()
            }
        items = [self._copy(item, path, level + 1, chosen=chosen) for item in value]
        return getattr(value, "_make", type(value))(items)

    def _key(self, key: object, level: int) -> object:
        return self._leaf(key, "", Role.KEY) if isinstance(key, str) else self._copy(key, (), level + 1, chosen=True)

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
