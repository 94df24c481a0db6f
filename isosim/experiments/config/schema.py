"""The config format, as a JSON Schema for editors and as the manual's reference page."""

import json
from collections.abc import Iterator, Mapping
from typing import Any

from pydantic.json_schema import models_json_schema

from isosim.design.keys import Keys
from isosim.design.machine import MACHINES
from isosim.design.point import CommonKeys
from isosim.design.presets import PRESETS
from isosim.design.workload import WORKLOADS
from isosim.experiments.config.loading import Settings

_RANGE = {
    "type": "object",
    "description": "A range, with both ends included",
    "properties": {name: {"type": "number"} for name in ("from", "to", "step")},
    "required": ["from", "to"],
    "additionalProperties": False,
}

_INTRODUCTION = """\
# Config keys

`isosim schema --markdown` prints this page, and `isosim schema` prints [the JSON
Schema](config.schema.json). For completion in an editor with the YAML language server, start a
config with `# yaml-language-server: $schema=PATH/config.schema.json`.

A config has the sections `design`, `sweep` and `overrides`, which [sweeps.md](sweeps.md) explains,
and the top-level keys below. A design takes the common keys, its workload's and its machine's; any
other key is an error. A key's value comes from `--set`, else the file, else the preset, else the
default here. Without `preset`, a design takes the preset of its machine's paper. Names match in any
letter case.
"""


def _design_groups() -> dict[str, type[Keys]]:
    return {
        "Every design": CommonKeys,
        **{f"`workload: {name}`": WORKLOADS[name] for name in WORKLOADS.names()},
        **{f"`machine: {name}`": MACHINES[name] for name in MACHINES.names()},
    }


def json_schema() -> dict[str, Any]:
    """It knows the built-ins' keys, and not which of them go together."""
    groups = list(_design_groups().values())
    models = [(keys, "validation") for keys in (Settings, *groups)]
    references, schema = models_json_schema(models)  # type: ignore[arg-type]
    definitions = schema["$defs"]

    def fields(keys: type[Keys]) -> Iterator[tuple[str, dict[str, Any]]]:
        title = references[keys, "validation"]["$ref"].removeprefix("#/$defs/")
        for name, field in definitions.pop(title)["properties"].items():
            kept = {word: field[word] for word in field if word not in ("title", "accepts")}
            yield name, kept | {"description": f"{field['description']}: {keys.accepts(name)}"}

    values: dict[str, list[dict[str, Any]]] = {}
    for name, field in (named for keys in groups for named in fields(keys)):
        if field not in values.setdefault(name, []):
            values[name].append(field)

    def swept(name: str) -> dict[str, Any]:
        value = {"$ref": f"#/$defs/design/properties/{name}"}
        return {"anyOf": [value, {"type": "array", "items": value}, {"$ref": "#/$defs/range"}]}

    def only(properties: Mapping[str, Any]) -> dict[str, Any]:
        return {"type": "object", "properties": properties, "additionalProperties": False}

    block = {"$ref": "#/$defs/block"}
    top = {
        "design": {"$ref": "#/$defs/design"},
        "sweep": {"anyOf": [block, {"type": "array", "items": block}]},
        "overrides": {"$ref": "#/$defs/design"},
        **dict(fields(Settings)),
        "provenance": {"type": "object", "description": "What made a manifest's sweep"},
    }
    definitions |= {
        "design": only({name: {"anyOf": options} for name, options in values.items()}),
        "block": only({name: swept(name) for name in values}),
        "range": _RANGE,
    }
    dialect = "https://json-schema.org/draft/2020-12/schema"
    return {"$schema": dialect, "title": "isosim config", **only(top), "$defs": definitions}


def reference_page() -> str:
    """The Markdown of `docs/keys.md`, made from the keys' own definitions."""
    sections = [_INTRODUCTION, _presets()]
    groups: dict[str, type[Keys]] = {"Top level": Settings, **_design_groups()}
    for title, keys in groups.items():
        rows = [
            f"| `{name}` | {field.description} | {keys.accepts(name)} | {_shown(field.default)} |"
            for name, field in keys.model_fields.items()
        ]
        sections.append(_table(title, ("Key", "Is", "Accepts", "Default"), rows))
    return "\n".join(sections)


def _presets() -> str:
    def row(label: str, keys: Mapping[str, object]) -> str:
        return f"| {label} | {', '.join(f'{name}: {_shown(keys[name])}' for name in keys)} |"

    rows = []
    for name in PRESETS.names():
        own = PRESETS[name](None)
        for machine in MACHINES.names():
            keys = PRESETS[name](machine)
            if keys["machine"] == machine:
                suffix = "" if keys == own else f" with `machine: {machine}`"
                rows.append(row(f"`{name}`{suffix}", keys))
    return _table("Presets", ("Preset", "Sets"), rows)


def _table(title: str, header: tuple[str, ...], rows: list[str]) -> str:
    table = [f"| {' | '.join(header)} |", "|---" * len(header) + "|", *rows]
    return "\n".join([f"## {title}", "", *(table if rows else ["It has no keys of its own."]), ""])


def _shown(value: object) -> str:
    if value is None:
        return "none"
    plain = value.model_dump() if isinstance(value, Keys) else value
    return "`" + json.dumps(plain).replace('"', "") + "`"
