"""The benchmarks' verdict, on made-up figures. Nothing is timed here."""

import importlib
import subprocess
import sys

import pytest

from benchmarks.__main__ import NAMES
from tests.support import ROOT

PLANTED = """
import runpy, sys, types
from benchmarks.measuring import report

first = sys.modules["benchmarks.first"] = types.ModuleType("first")
first.main = lambda: report("planted", {arguments})
second = sys.modules["benchmarks.second"] = types.ModuleType("second")
second.main = lambda: report("sound", 2, "times", least=1)
runpy.run_module("benchmarks", run_name="__main__")
"""


@pytest.mark.parametrize(
    ("arguments", "is_missed"),
    [
        ("5, 'times', least=6", True),
        ("5, 's', most=4", True),
        ("5, 's', most=0", True),
        ("float('nan'), 'times', least=6", True),
        ("5, 'times', least=5", False),
        ("5, 's', most=5", False),
        ("5, 's'", False),
    ],
)
def test_a_missed_target_fails_the_command_once_every_benchmark_has_run(arguments, is_missed):
    command = [sys.executable, "-c", PLANTED.format(arguments=arguments), "first", "second"]
    done = subprocess.run(command, cwd=ROOT, capture_output=True, text=True)
    assert (done.returncode, "MISSED" in done.stdout) == (int(is_missed), is_missed)
    assert ("planted" in done.stderr, "sound" in done.stdout) == (is_missed, True)


@pytest.mark.parametrize("name", NAMES)
def test_each_benchmark_can_be_imported(name):
    assert callable(importlib.import_module(f"benchmarks.{name}").main)
