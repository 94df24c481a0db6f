"""Groups of design keys, and messages that say what each key accepts."""

import difflib
import reprlib
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager
from itertools import product
from typing import Any, Literal, Self, get_args, get_origin

from pydantic import BaseModel, ConfigDict, Field, ValidationError, WrapValidator, model_validator

from isosim.caches import cached
from isosim.errors import InputError
from isosim.registry import Registry

_DATA = (type(None), bool, int, float, list, tuple)
"""What YAML can hold beside text and mappings. It is never a plug-in."""


ADDED = object()
"""Marks a key that came after the first release, as in `Annotated[int, ADDED]`.

A design lists it only if it is not at its default, so that earlier designs keep their ids.
"""


def key(default: object, meaning: str, accepts: str | None = None, **bounds: Any) -> Any:
    """`accepts` may be left out for a `Literal` or a `bool`."""
    extra: dict[str, Any] = {"accepts": accepts} if accepts else {}
    return Field(default, description=meaning, json_schema_extra=extra, **bounds)


def integer_key(default: object, meaning: str, low: int, high: int) -> Any:
    """A key that takes whole numbers from `low` to `high`, both included."""
    return key(default, meaning, f"an integer from {low:,} to {high:,}", ge=low, le=high)


@contextmanager
def validating() -> Iterator[None]:
    """Decorates a validator that may raise `InputError`, as pydantic takes only a `ValueError`."""
    try:
        yield
    except InputError as error:
        raise ValueError(str(error)) from None


def name_in(registry: Registry[Any]) -> WrapValidator:
    """For `Annotated[str, ...]`: a built-in's name in any letter case, or a plug-in."""

    @validating()
    def canonical(value: object, as_text: Callable[[object], str]) -> str:
        is_data = type(value) in _DATA or isinstance(value, Mapping | Keys)
        return registry.canonical(as_text(value) if is_data else value)

    return WrapValidator(canonical)


class Keys(BaseModel):
    """Frozen and hashable. An error's message starts with its key and a colon."""

    model_config = ConfigDict(frozen=True, extra="forbid", allow_inf_nan=False)

    @classmethod
    def parse(cls, values: Mapping[str, object]) -> Self:
        """Validates a user's values. A bad one raises an `InputError` that names its key."""
        try:
            return cls.model_validate(values)
        except ValidationError as invalid:
            error = invalid.errors()[0]
        name = str(error["loc"][0])
        if name not in cls.model_fields:
            raise unknown_key(name, cls.model_fields)
        if error["type"] == "value_error":
            raise InputError(f"{name}: {error['ctx']['error']}")
        raise InputError(f"{name}: {expected(cls.accepts(name), values.get(name))}")

    @classmethod
    def accepts(cls, name: str) -> str:
        """What a key takes, in words that can follow "expected"."""
        field = cls.model_fields[name]
        if isinstance(field.json_schema_extra, dict) and "accepts" in field.json_schema_extra:
            return str(field.json_schema_extra["accepts"])
        options = ("true", "false") if field.annotation is bool else get_args(field.annotation)
        return " or ".join(map(str, options))

    @classmethod
    def with_default(cls, name: str, default: object) -> Any:
        """One of these keys with another default, for a subclass or another group to declare."""
        field = cls.model_fields[name]
        ends = product(field.metadata, ("ge", "gt", "le", "lt"))
        bounds = {end: getattr(limit, end) for limit, end in ends if hasattr(limit, end)}
        return key(default, str(field.description), cls.accepts(name), **bounds)

    @classmethod
    def choices(cls, name: str) -> list[object]:
        """The values of a key that can be listed: truth values, literals and built-ins' names."""
        built_in = Registry.by_kind[name].names() if name in Registry.by_kind else []
        return _choices(cls.model_fields[name].annotation) or [*built_in]

    def check(self) -> None:
        """Raise `InfeasibleError` for a value that no choice of the other keys could build."""

    def foreign_keys(self) -> list[str]:
        """The keys of a part that this design does not have, such as another multiplier.

        One design may not set them. A sweep leaves them out of this design, and keeps them for
        its designs that have the part.
        """
        return []

    def idle_keys(self) -> list[str]:
        """The keys that are accepted, but change nothing, given the values of the others.

        A sweep simulates designs that differ in these alone once, and shows them once on a front.
        So a key belongs here only if no figure can depend on it.
        """
        return []

    @classmethod
    @cached(64)
    def added_defaults(cls) -> dict[str, object]:
        """The default of each key that is marked `ADDED`."""
        fields = cls.model_fields
        return {name: field.default for name, field in fields.items() if ADDED in field.metadata}

    def listed(self) -> dict[str, Any]:
        """The values as JSON holds them, without the defaults of added and of foreign keys."""
        fields = type(self).model_fields
        optional = (*self.added_defaults(), *self.foreign_keys())
        unlisted = {name for name in optional if getattr(self, name) == fields[name].default}
        return self.model_dump(mode="json", exclude=unlisted, exclude_none=True)

    def without_idle_values(self) -> Self:
        """The same keys, with each idle one at its default."""
        fields = type(self).model_fields
        defaults = {name: fields[name].default for name in self.idle_keys()}
        if all(getattr(self, name) == default for name, default in defaults.items()):
            return self
        return self.model_copy(update=defaults)

    @model_validator(mode="before")
    @classmethod
    def _as_typed(cls, values: Any) -> Any:
        if not isinstance(values, Mapping):
            return values
        return {name: cls._spelled(name, value) for name, value in values.items()}

    @classmethod
    def _spelled(cls, name: str, value: object) -> object:
        annotation = cls.model_fields[name].annotation if name in cls.model_fields else None
        if isinstance(value, bool) and annotation is not bool:
            return str(value).lower()  # Or pydantic would take it for 0 or 1.
        options = _choices(annotation) if annotation is not bool else ()
        matching = (option for option in options if str(option).lower() == str(value).lower())
        return next(matching, value)


def _choices(annotation: object) -> list[object]:
    if annotation is bool:
        return [False, True]
    if get_origin(annotation) is Literal:
        return list(get_args(annotation))
    return [choice for part in get_args(annotation) for choice in _choices(part)]


def expected(accepts: str, value: object) -> str:
    """The message for a bad value, with a hint if it looks like an attempt to sweep."""
    message = f"expected {accepts}, not {'nothing' if value is None else reprlib.repr(value)}"
    ends = value.replace("..", ":").replace("-", ":").split(":") if isinstance(value, str) else []
    if len(ends) in (2, 3) and all(end.strip().isdecimal() for end in ends):
        return f"{message}; under sweep, write a range as {{from: 2, to: 12, step: 2}}"
    if accepts.startswith(("an integer", "a number")) and isinstance(value, list | dict):
        return f"{message}; several values belong under sweep"
    return message


def unknown_key(name: str, known: Iterable[str], reason: str = "unknown key") -> InputError:
    """The error for a name that is not in `known`, with the closest one that is."""
    names = list(known)
    close = difflib.get_close_matches(name, names, n=1)
    hint = f"; did you mean {close[0]}?" if close else "."
    return InputError(f"{name}: {reason}{hint} The keys here are {', '.join(names)}")
