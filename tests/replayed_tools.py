"""The real Yosys and nextpnr, which do each piece of work only once.

Both give the same files for the same command and sources. So where a program measures one export
again and again, the later runs get a copy of what the first one wrote and printed.
"""

import os
import shutil
import sys

from isosim.rtl.flows.ecp5 import _nextpnr

_SCRIPT = """\
#!{python} -IS
import hashlib, shutil, subprocess, sys
from pathlib import Path

def outputs():
    return {{(path, path.stat().st_mtime_ns) for path in Path("build").glob("*")}}

command = [{program!r}, *sys.argv[1:]]
sources = sorted(path for folder in ("rtl", "rom", "synth") for path in Path(folder).glob("*"))
work = repr([command, *((str(path), path.read_bytes()) for path in sources)])
kept = Path(__file__).with_name(hashlib.sha256(work.encode()).hexdigest())
if kept.exists():
    for path in kept.glob("build/*"):
        shutil.copy(path, "build")
    sys.stdout.buffer.write((kept / "printed").read_bytes())
    sys.exit()
earlier = outputs()
done = subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
if done.returncode == 0:
    (kept / "build").mkdir(parents=True)
    for path, _ in outputs() - earlier:
        shutil.copy(path, kept / "build")
    (kept / "printed").write_bytes(done.stdout)
sys.stdout.buffer.write(done.stdout)
sys.exit(done.returncode)
"""


def replay_tools(folder, monkeypatch):
    """Puts both first on the PATH. What they write is kept in the new `folder`."""
    folder.mkdir()
    for name, program in {"yosys": shutil.which("yosys"), "nextpnr-ecp5": _nextpnr()}.items():
        (folder / name).write_text(_SCRIPT.format(python=sys.executable, program=program))
        (folder / name).chmod(0o755)
    monkeypatch.setenv("PATH", f"{folder}{os.pathsep}{os.environ['PATH']}")
