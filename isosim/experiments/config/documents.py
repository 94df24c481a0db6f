"""YAML as plain values, with the line of each key."""

import io
from collections.abc import Mapping
from typing import Any, NamedTuple, TypeAlias

from ruamel.yaml import YAML, events
from ruamel.yaml.error import MarkedYAMLError, YAMLError

from isosim.errors import InputError

MAX_BYTES = 250_000
MAX_DEPTH = 16
MAX_VALUES = 100_000
MAX_DIGITS = 3_000

KeyPath: TypeAlias = tuple[str | int, ...]


class Document(NamedTuple):
    name: str
    value: Any
    lines: Mapping[KeyPath, int]

    def place(self, *path: str | int) -> str:
        """The file, and the line of the nearest key on the path."""
        found = (
            self.lines[path[:end]] for end in range(len(path), 0, -1) if path[:end] in self.lines
        )
        line = next(found, None)
        return self.name if line is None else f"{self.name}, line {line}"


def parse_document(text: str, name: str) -> Document:
    """Keys come out in lower case."""
    try:
        _check_size(text, name)
        loaded = YAML().load(text)
    except MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        problem = str(error.problem).partition(" with value")[0]
        hint = "; indent with spaces" if "'\\t'" in problem else ""
        if "\xa0" in text:
            line = text.partition("\xa0")[0].count("\n") + 1
            hint += f"; line {line} has a no-break space, which YAML does not take for a space"
        raise InputError(f"{name}, line {mark.line + 1}: {problem}{hint}") from None
    except (YAMLError, ValueError) as error:
        raise InputError(f"{name}: {str(error).splitlines()[0].partition(';')[0]}") from None
    lines: dict[KeyPath, int] = {}
    document = Document(name, None, lines)

    def plain(value: Any, path: KeyPath) -> Any:
        if len(path) > MAX_DEPTH:
            raise InputError(f"{document.place(*path)}: nested more than {MAX_DEPTH} deep")
        if isinstance(value, list):
            return [plain(item, (*path, at)) for at, item in enumerate(value)]
        if not isinstance(value, Mapping):
            kind = next((one for one in (bool, int, float) if isinstance(value, one)), str)
            return None if value is None else kind(value)
        entries: dict[str, Any] = {}
        for written, item in value.items():
            key, position = str(written).lower(), (value.lc.data or {}).get(written)  # type: ignore[attr-defined]
            if position:  # A merged key has no line of its own.
                lines[(*path, key)] = position[0] + 1
            if key in entries:
                raise InputError(f'{document.place(*path, key)}: found duplicate key "{key}"')
            entries[key] = plain(item, (*path, key))
        return entries

    return document._replace(value=plain(loaded, ()))


def _check_size(text: str, name: str) -> None:
    """Counts values as aliases would expand them, before anything is built."""
    count, sizes, opened = 0, dict[str, int](), list[tuple[str, int]]()
    for event in YAML().parse(text):
        if isinstance(event, events.CollectionStartEvent):
            opened.append((event.anchor, count))
        elif isinstance(event, events.CollectionEndEvent):
            anchor, start = opened.pop()
            sizes[anchor] = count - start
        count += sizes.get(event.anchor, 1) if isinstance(event, events.AliasEvent) else 1
        place = f"{name}, line {event.start_mark.line + 1}"
        if len(opened) > MAX_DEPTH:
            raise InputError(f"{place}: nested more than {MAX_DEPTH} deep")
        if isinstance(event, events.AliasEvent) and event.anchor in dict(opened):
            raise InputError(f"{place}: the alias *{event.anchor} stands inside its own value")
        bare = isinstance(event, events.ScalarEvent) and event.style is None
        if bare and len(event.value) > MAX_DIGITS:
            raise InputError(
                f"{place}: a value without quotes has at most {MAX_DIGITS:,} characters"
            )
        if count > MAX_VALUES:
            raise InputError(f"{place}: more than {MAX_VALUES:,} values, with aliases expanded")


def parse_setting(text: str, option: str, *, as_text: bool = False) -> tuple[str, Any]:
    """NAME=VALUE, with VALUE in YAML. `as_text` keeps digits as text, as hex bytes need."""
    name, equals, value = text.partition("=")
    if not equals or not name.strip():
        raise InputError(f"{option} {text}: expected NAME=VALUE")
    name = name.strip().lower()
    if as_text and not value.lstrip().startswith(("[", "'", '"')):
        return name, value.strip()
    return name, parse_document(value, f"{option} {name}").value


def to_yaml(value: object) -> str:
    yaml, text = YAML(), io.StringIO()
    yaml.default_flow_style = None
    yaml.dump(value, text)
    return text.getvalue()
