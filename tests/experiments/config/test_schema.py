import pytest
from jsonschema import Draft202012Validator
from ruamel.yaml import YAML

from isosim.experiments.config.schema import json_schema
from tests.support import ROOT


@pytest.mark.parametrize(
    ("file", "flags"), [("config.schema.json", []), ("keys.md", ["--markdown"])]
)
def test_the_generated_docs_are_current(cli, file, flags):
    current = (ROOT / "docs" / file).read_text("utf-8") == cli("schema", *flags).stdout
    assert current, "run `make generated`"


@pytest.mark.parametrize(
    "config", sorted((ROOT / "configs").rglob("*.yaml")), ids=lambda one: one.stem
)
def test_the_schema_accepts_each_shipped_config(config):
    Draft202012Validator(json_schema()).validate(YAML(typ="safe").load(config))


@pytest.mark.parametrize(
    "config",
    [{"design": {"multiplers": 2}}, {"sweep": {"multipliers": "2:12"}}, {"multipliers": 2}],
)
def test_the_schema_refuses_common_slips(config):
    assert not Draft202012Validator(json_schema()).is_valid(config)
