"""YAML as plain values, with the line of each key."""

import io
from collections.abc import Callable, Mapping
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
    """A parsed file, which remembers the line of each key for error messages."""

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
    """Reads the text of the file `name`. Keys come out in lower case."""
    return _parse(text, name, is_file=True)


def parse_value(text: str, place: str) -> Any:
    """Reads one value, such as an option's or a CSV cell's. An error names `place`, and no line."""
    return _parse(text, place, is_file=False).value


def _parse(text: str, name: str, is_file: bool) -> Document:
    def place_of(mark: Any) -> str:
        if is_file:
            return f"{name}, line {mark.line + 1}"
        if mark.index >= len(text):
            return f"{name}, at the end of the value"
        return f"{name}, at character {mark.index + 1} of the value"

    try:
        _check_shape(text, place_of)
        loaded = YAML().load(text)
    except MarkedYAMLError as error:
        mark = error.problem_mark or error.context_mark
        problem = str(error.problem).partition(" with value")[0]
        hint = "; indent with spaces" if "'\\t'" in problem else ""
        if "\xa0" in text:
            line = text.partition("\xa0")[0].count("\n") + 1
            holder = f"line {line}" if is_file else "it"
            hint += f"; {holder} has a no-break space, which YAML does not take for a space"
        raise InputError(f"{place_of(mark)}: {problem}{hint}") from None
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
            kind = next((base for base in (bool, int, float) if isinstance(value, base)), str)
            return None if value is None else kind(value)
        entries: dict[str, Any] = {}
        for written, item in value.items():
            key, position = str(written).lower(), (value.lc.data or {}).get(written)  # type: ignore[attr-defined]
            if position and is_file:  # A merged key has no line of its own.
                lines[(*path, key)] = position[0] + 1
            if key in entries:
                raise InputError(f'{document.place(*path, key)}: found duplicate key "{key}"')
            entries[key] = plain(item, (*path, key))
        return entries

    return document._replace(value=plain(loaded, ()))


def _check_shape(text: str, place_of: Callable[[Any], str]) -> None:
    """Counts documents, and values as aliases would expand them, before anything is built."""
    count = documents = 0
    sizes: dict[str, int] = {}  # The values under each anchor.
    opened: list[tuple[str, int]] = []  # Each open collection's anchor, and the count at its start.
    for event in YAML().parse(text):
        place = place_of(event.start_mark)
        if isinstance(event, events.DocumentStartEvent):
            documents += 1
            if documents > 1:
                raise InputError(
                    f"{place}: a second YAML document starts here, and isosim reads one; "
                    "remove the `---`, or put each document in a file of its own"
                )
        if isinstance(event, events.CollectionStartEvent):
            opened.append((event.anchor, count))
        elif isinstance(event, events.CollectionEndEvent):
            anchor, start = opened.pop()
            sizes[anchor] = count - start
        count += sizes.get(event.anchor, 1) if isinstance(event, events.AliasEvent) else 1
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
    return name, parse_value(value, f"{option} {name}")


def to_yaml(value: object) -> str:
    """Plain values as YAML text, with each innermost list or mapping on one line."""
    yaml, text = YAML(), io.StringIO()
    yaml.default_flow_style = None
    yaml.dump(value, text)
    return text.getvalue()
