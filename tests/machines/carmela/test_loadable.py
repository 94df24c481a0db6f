"""A loadable Carmela: one core's Verilog, and any job that fits it."""

import shutil

import pytest

import isosim
from isosim.errors import InfeasibleError
from isosim.rtl.flows.tools import call, make
from tests.front_ends import check_front_ends
from tests.rtl.bus.test_several_drivers import WiderKeys, rtl_of
from tests.rtl.small_workload import LOADABLE
from tests.steered import steered
from tests.support import TOY21

ROOMY = LOADABLE | {"max_key_bits": 80, "max_program_words": 2048, "max_steps": 256}


@pytest.mark.parametrize("engine", ["native", "simpy"])
def test_each_task_starts_two_cycles_later_and_loading_is_counted_apart(engine):
    loadable, fixed = (
        isosim.run({"design": LOADABLE | {"loadable": flag}}, engine=engine)
        for flag in (True, False)
    )
    assert loadable.verified
    assert loadable.cycles == fixed.cycles + 2 * 2
    assert loadable.system["load_cycles"] > 0
    assert "load_cycles" not in fixed.system


@pytest.mark.parametrize("device", ["lfe5u-85f", "osu018", "xc7a200t"])
def test_the_estimate_depends_on_the_bounds_and_not_on_the_job(device):
    def figures(**keys):
        result = isosim.run({"design": LOADABLE | {"device": device} | keys})
        return result.area, result.rom_bits, result.ram_bits

    assert figures() == figures(workload=WiderKeys)
    assert figures()[0] != figures(max_program_words=8192)[0]


@pytest.mark.slow
def test_the_estimate_is_near_what_yosys_counts_of_a_loadable_core():
    keys = {"machine": "carmela", "prime": "p751", "mac_bits": 128, "device": "lfe5u-85f"}
    area = isosim.run(**keys, loadable=True).area
    assert area.luts == pytest.approx(19_656, rel=0.10)
    assert (area.ffs, area.dsps, area.brams) == pytest.approx((9_001, 64, 84), rel=0.05)


@pytest.mark.parametrize("bound", ["prime_bits", "key_bits", "program_words", "steps"])
def test_a_job_that_is_too_large_is_refused_with_the_size_that_it_needs(bound):
    key = f"max_{bound}"
    with pytest.raises(InfeasibleError, match=f"set {key} to at least") as refusal:
        isosim.run({"design": LOADABLE | {key: 3}})
    needed = int(str(refusal.value).split()[-1])
    assert isosim.run({"design": LOADABLE | {key: needed}}).verified
    with pytest.raises(InfeasibleError, match=key):
        isosim.run({"design": LOADABLE | {key: needed - 1}})


@pytest.mark.slow
def test_one_test_bench_runs_every_job_with_the_simulators_writes(tmp_path):
    """The primes have 1, 2 and 3 words. One job walks, and one tests and jumps."""
    core = {name: value for name, value in ROOMY.items() if name != "workload"}
    jobs = {"workload": "sidh", "prime": TOY21}, steered(3, 70), {"workload": WiderKeys}
    folders = [tmp_path / str(number) for number in range(len(jobs))]
    for folder, job in zip(folders, jobs, strict=True):
        result = isosim.export({"design": core | job | {"hash_unit": "none"}}, out=folder).result
        assert rtl_of(folder) == rtl_of(folders[0])
        make(folders[0], "build/testbench")
        printed = call([str(folders[0] / "build/testbench")], folder)
        assert f"load {result.system['load_cycles']} cycles" in printed
        assert "PASS" in printed
    check_front_ends(folders[0])
    assert "Whoever may load a program may read the keys" in (folder / "README.md").read_text()
    assert isosim.cosim(folders[0], seed=5).match


DISPATCHER = """
#include "driver_test.h"
#define EACH(DO) DO(p434) DO(p503) DO(p610) DO(p751) DO(p384)
#define DECLARE(job) int job##_isosim_load_job(void); void job##_check_record(void);
#define CHECK(job) if (has_field(#job)) { \\
  MEASURE(job##_isosim_load_job(), ISOSIM_OK, NULL); job##_check_record(); }
EACH(DECLARE)
void check_record(void) { EACH(CHECK) }
void check_once(void) {}
"""


@pytest.mark.long
def test_one_build_runs_all_of_sike_against_nists_vectors_and_p384(tmp_path, nist_files):
    """Each job's driver and test are linked into one program, whose records name their jobs."""
    # Verilator is fastest with the few large tiles of standard cells, and without a Keccak unit.
    core = {"machine": "carmela", "loadable": True, "hash_unit": "none", "device": "sg13g2"}
    jobs = {prime: {"workload": "sike", "prime": prime} for prime in nist_files}
    jobs["p384"] = {"workload": "ecc", "curve": "P-384"}
    base, records = tmp_path / "base", []
    isosim.export({"design": core | jobs["p384"]}, out=base, bus="axi-lite")
    for name, job in jobs.items():
        folder = tmp_path / name
        isosim.export({"design": core | job}, out=folder, bus="axi-lite", prefix=name)
        assert rtl_of(folder) == rtl_of(base)
        record = (folder / "tb/answers.txt").read_text().splitlines()
        if name in nist_files:  # The simulator's cycles hold for any key.
            nists = nist_files[name].read_text().split("\n\n")[1].splitlines()
            record = nists + [line for line in record if "_cycles" in line]
        records.append("\n".join([f"{name} = 1", *record]))
        for part in ("api_test.c", "driver_test.h"):
            shutil.copy(folder / "tb" / part, folder / "driver")
        own = ("check_record", "check_once", "randombytes")
        renamed = "".join(f"#define {symbol} {name}_{symbol}\n" for symbol in own)
        for source in folder.glob("driver/*.c"):
            (base / f"tb/{name}_{source.name}").write_text(f'{renamed}#include "{source}"\n')
    (base / "tb/api_test.c").write_text(DISPATCHER)
    (base / "tb/answers.txt").write_text("\n\n".join(records) + "\n")
    sources = " ".join(str(path.relative_to(base)) for path in base.glob("*/*.c"))
    printed = call(["make", "--silent", "test-driver", f"C_SOURCES={sources}"], base)
    print(printed)
    assert "PASS: the driver passes 40 checks on 5 records" in printed
