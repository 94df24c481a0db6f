"""What cocotbext-axi's master does with the small core. `test_wrapper.py` runs this in Icarus."""

import hashlib
from contextlib import suppress
from itertools import count, islice
from pathlib import Path
from random import Random

import cocotb
from cocotb.clock import Clock
from cocotb.handle import ArrayObject, HierarchyArrayObject, HierarchyObject
from cocotb.triggers import ClockCycles, RisingEdge
from cocotbext.axi import AxiLiteBus, AxiLiteMaster, AxiResp
from cocotbext.axi.axil_channels import AxiLiteAWTransaction, AxiLiteWTransaction

from isosim.rtl.bus.registers import FLAGS, ORDERS, REGISTERS
from tests.rtl.small_workload import FACTOR, KEY_BITS, P

AT = {register.name: register.number for register in REGISTERS}
ORDER = {order.name: order.number for order in ORDERS}
BUSY, DONE, REFUSED, RESET, LOCKED = (1 << flag.number for flag in FLAGS)
POWER, SCALE = 0, 1
KEY, OTHER_KEY = 0x3_5EC2_E7A1, 0x2_A13D_185E
scenario = cocotb.test(timeout_time=120_000, timeout_unit="step")


def words(*numbers, each=2):
    """In most of the cores, both a value and the key are two words long."""
    return [number >> 32 * word & 0xFFFFFFFF for number in numbers for word in range(each)]


class Host:
    """Drives the wrapper by its README. Every channel stalls at random."""

    def __init__(self, dut):
        self.dut, self.value_words = dut, int(dut.ValueWords.value)
        Clock(dut.aclk, 2).start(start_high=False)
        bus = AxiLiteBus.from_prefix(dut, "s_axi")
        self.master = AxiLiteMaster(bus, dut.aclk, dut.aresetn, reset_active_level=False)
        writing, reading = self.master.write_if, self.master.read_if
        channels = writing.aw_channel, writing.w_channel, writing.b_channel
        self.channels = *channels, reading.ar_channel, reading.r_channel
        self.random = Random(1)
        self.stall()

    def stall(self):
        for channel in self.channels:
            channel.set_pause_generator(self.random.random() < 0.4 for _ in count())

    async def pulse_reset(self):
        self.dut.aresetn.value = 0
        await ClockCycles(self.dut.aclk, 1)
        self.dut.aresetn.value = 1

    async def reset(self):
        await self.pulse_reset()
        await self.write("IRQ_ENABLE", 1)
        await self.wait()

    async def load_job(self):
        """Plays job/job.hex, and ends with the ID of a job of two tasks."""
        await self.order("LOAD")
        await self.refuses("JOB_WORD", 0)
        await self.wait()
        job = iter(int(word, 16) for word in Path("job/job.hex").read_text().split())
        for channel in self.channels:
            channel.clear_pause_generator()
            channel.pause = False
        for address in job:
            await self.write("JOB_AT", address)
            await self.write("JOB_WORD", *islice(job, next(job)))
        await self.refuses("TASK", POWER)
        await self.write("ID", 0xABC1)

    async def wait(self):
        """Sleeps until the interrupt. The stalls pause meanwhile, as they are slow to simulate."""
        for channel in self.channels:
            channel.clear_pause_generator()
        await ClockCycles(self.dut.aclk, 2)
        if not self.dut.irq.value:
            await RisingEdge(self.dut.irq)
        self.stall()
        assert await self.read("STATUS") & (BUSY | DONE) == DONE

    async def try_write(self, address, word, size=4):
        done = await self.master.write(address, word.to_bytes(4, "little")[:size])
        return done.resp

    async def try_read(self, address):
        done = await self.master.read(address, 4)
        return done.resp, int.from_bytes(done.data, "little")

    async def write(self, name, *values):
        for word in values:
            assert await self.try_write(AT[name], word) == AxiResp.OKAY, f"{name} is refused"

    async def read(self, name):
        response, word = await self.try_read(AT[name])
        assert response == AxiResp.OKAY, f"{name} is refused"
        return word

    async def refuses(self, name, word=None):
        if word is None:
            assert await self.try_read(AT[name]) == (AxiResp.SLVERR, 0), f"{name} can be read"
        else:
            assert await self.try_write(AT[name], word) == AxiResp.SLVERR, f"{name} is written"

    async def order(self, name):
        await self.write("CONTROL", ORDER[name])

    async def load(self, task, inputs, key):
        await self.write("TASK", task)
        await self.write("INPUT", *words(*inputs, each=self.value_words))
        await self.write("KEY", *words(key))

    async def read_number(self):
        return sum([await self.read("OUTPUT") << 32 * at for at in range(self.value_words)]) % P

    async def start_power(self, key):
        await self.load(POWER, (1, 3), key)
        await self.order("START")

    async def check_power(self, key):
        await self.start_power(key)
        await self.wait()
        assert await self.read_number() == pow(3, key, P)

    async def check_scale(self, value):
        await self.load(SCALE, (value,), 0)
        await self.order("START")
        await self.wait()
        assert [await self.read_number() for _ in range(2)] == [value, value * (FACTOR + 1) % P]

    async def check_hash(self, message):
        padded = (message + b"\x1f").ljust(135, b"\0") + b"\x80"
        await self.order("HASH")
        for start in range(0, 136, 4):
            await self.refuses("SQUEEZE")
            await self.write("ABSORB", int.from_bytes(padded[start : start + 4], "little"))
        digest = b"".join([(await self.read("SQUEEZE")).to_bytes(4, "little") for _ in range(3)])
        assert digest == hashlib.shake_256(message).digest(12)

    async def readable_words(self):
        """What a read of each address around the registers gives, where it is allowed."""
        answers = [await self.try_read(address) for address in range(0, 64, 4)]
        assert all(word == 0 for response, word in answers if response != AxiResp.OKAY)
        return {4 * at: word for at, (response, word) in enumerate(answers) if not response}


async def started(dut):
    host = Host(dut)
    await host.reset()
    return host


def state_of(scope):
    """Every signal and every word of a memory below a scope, by its path."""
    values = {}
    for child in scope:
        if isinstance(child, HierarchyObject | HierarchyArrayObject | ArrayObject):
            values |= state_of(child)
        else:
            with suppress(AttributeError):  # A task or a function has no value.
                values[child._path] = str(child.value)
    return values


@scenario
async def tasks_and_hashes_run(dut):
    host = await started(dut)
    await host.check_power(KEY)
    await host.check_scale(P - 2)
    await host.check_hash(b"abc")
    assert dut.irq.value == 1
    await host.order("ACKNOWLEDGE")
    assert await host.read("STATUS") == 0
    assert dut.irq.value == 0

    # Reads that compete with writes for the port disturb neither.
    identity = await host.read("ID")
    reads = [cocotb.start_soon(host.read("ID")) for _ in range(12)]
    await host.check_scale(5)
    assert [await read for read in reads] == [identity] * 12


class WideHost(Host):
    """Behind a converter from 64 bits, which makes each access to both halves."""

    async def read(self, name):
        pair = AT[name] - AT[name] % 8
        answers = {at: await self.try_read(at) for at in (pair, pair + 4)}
        return answers[AT[name]][1]

    async def write(self, name, *values):
        for word in values:
            await super().write(name, word)
            # The master has no call for a write of no byte, so this one goes to its channels.
            writing = self.master.write_if
            await writing.aw_channel.send(AxiLiteAWTransaction(awaddr=AT[name] ^ 4))
            await writing.w_channel.send(AxiLiteWTransaction(wdata=ORDER["WIPE"], wstrb=0))
            assert int((await writing.b_channel.recv()).bresp) == AxiResp.OKAY


@scenario
async def both_halves_of_a_wide_bus_are_accepted(dut):
    host = WideHost(dut)
    await host.reset()
    await host.check_scale(7)
    await host.order("HASH")
    await host.write("ABSORB", 0x1F, *[0] * 32, 1 << 31)
    assert (await host.read("SQUEEZE")).to_bytes(4, "little") == hashlib.shake_256().digest(4)
    assert [await host.read(name) for name in ("IRQ_ENABLE", "CORE")] == [1, 0]
    assert await host.read("CYCLES") > 0
    assert not await host.read("STATUS") & REFUSED


@scenario
async def bad_accesses_get_an_error(dut):
    host = await started(dut)
    for address in (4 * len(AT), 0x40 + AT["TASK"], 0x800 + AT["IRQ_ENABLE"], 0xFFC):
        assert await host.try_read(address) == (AxiResp.SLVERR, 0)
        assert await host.try_write(address, 0) == AxiResp.SLVERR
    assert await host.read("STATUS") & REFUSED
    assert await host.try_write(AT["TASK"], 0, size=2) == AxiResp.SLVERR
    for name, word in (("ID", 0), ("TASK", 2), ("CONTROL", 0), ("INPUT", 0), ("ABSORB", 0)):
        await host.refuses(name, word)
    for name, word in (("CONTROL", ORDER["LOAD"]), ("CONTROL", ORDER["LOCK"]), ("JOB_WORD", 0)):
        await host.refuses(name, word)

    # A task takes neither too few words nor too many, which would reach a constant.
    await host.write("TASK", SCALE)
    await host.write("KEY", 0, 0)
    for word in words(7):
        await host.refuses("CONTROL", ORDER["START"])
        await host.write("INPUT", word)
    for name in ("INPUT", "INPUT", "KEY"):
        await host.refuses(name, 1)
    await host.order("START")
    await host.wait()
    assert [await host.read_number() for _ in range(2)] == [7, 7 * (FACTOR + 1) % P]
    await host.refuses("OUTPUT")

    await host.write("TASK", SCALE)
    await host.write("INPUT", *words(7))
    await host.write("KEY", 0)
    await host.refuses("CONTROL", ORDER["START"])


@scenario
async def no_read_returns_a_key_word(dut):
    host = await started(dut)
    public = {AT[name] for name in AT.keys() - {"OUTPUT", "SQUEEZE", "INPUT", "KEY"}}

    async def check(*also_readable):
        readable = await host.readable_words()
        assert readable.keys() == public | {AT[name] for name in also_readable}
        assert words(KEY)[0] not in readable.values()
        assert [readable[AT[name]] for name in ("TASK", "ABSORB", "JOB_AT")] == [0, 0, 0]

    await host.load(POWER, (1, 3), KEY)
    await check()
    await host.order("START")
    await check()
    await host.refuses("TASK", SCALE)
    await host.wait()
    await check("OUTPUT")
    # The unit's block is what the core's port shows now, and it is full of the key.
    await host.order("HASH")
    await host.write("ABSORB", *[words(KEY)[0]] * 33)
    await check()
    await host.write("ABSORB", 0)
    await check("SQUEEZE")
    # A task that is stopped halfway leaves secrets in its output registers.
    await host.start_power(KEY)
    await host.order("WIPE")
    await host.wait()
    await check()


async def _state_after(host, key, order):
    await host.reset()
    await host.check_power(key)
    await host.check_hash(key.to_bytes(8, "little"))
    if order:
        await host.order(order)
        await host.wait()
    return state_of(host.dut)


@scenario
async def a_wipe_zeroes_all_but_the_constants(dut):
    host = await started(dut)
    core = dut.u_core
    memory = core.u_registers.g_dual_port.u_memory.registers
    stores = core.u_host_port.key_q, core.u_keccak.state_q, core.u_keccak.block_q
    constants = [int(line, 16) for line in Path("rom/registers.hex").read_text().split()]
    await _state_after(host, KEY, None)
    assert all(int(store.value) for store in stores)
    assert [int(word.value) for word in memory] != constants
    await _state_after(host, KEY, "WIPE")
    assert not any(int(store.value) for store in (*stores, core.u_host_port.buffer_q))
    assert [int(word.value) for word in memory] == constants


@scenario
async def after_erasing_no_signal_depends_on_the_key(dut):
    host = await started(dut)

    async def differences(order):
        states = []
        for key in (KEY, OTHER_KEY):
            host.random.seed(2)  # The same stalls give the same counts in both runs.
            states.append(await _state_after(host, key, order))
        return [path for path in states[0] if states[0][path] != states[1][path]]

    assert await differences("ERASE") == []
    # What a mere wipe leaves shows that the comparison sees into pipelines and memories.
    left = await differences("WIPE")
    is_flushed = hasattr(dut.u_core, "pass_starts")  # A folding multiplier may keep nothing.
    assert is_flushed or any("u_multiplier" in path for path in left)
    has_copies = hasattr(dut.u_core.u_registers, "g_copies")
    assert any(".registers[" in path for path in left) == has_copies
    await host.check_scale(11)


@scenario
async def a_reset_in_mid_task_leaves_a_core_that_works(dut):
    host = await started(dut)
    for cycles in (0, 1, 2, 3, *(host.random.randrange(4, 200) for _ in range(4))):
        await host.start_power(KEY)
        await ClockCycles(dut.aclk, cycles + 1)
        # A host that sleeps meanwhile is woken, and can tell why.
        await host.pulse_reset()
        await host.wait()
        assert await host.read("STATUS") & RESET
        await host.refuses("OUTPUT")
        await host.check_scale(host.random.randrange(P))
    await host.check_power(host.random.getrandbits(KEY_BITS))


@scenario
async def a_job_is_guarded_and_leaves_no_secret(dut):
    host = await started(dut)
    assert await host.read("ID") == 0
    for name, word in (("TASK", POWER), ("JOB_AT", 0), ("ID", 1), ("CONTROL", ORDER["LOCK"])):
        await host.refuses(name, word)
    await host.load_job()
    for name, word in (("TASK", 2), ("JOB_WORD", 0), ("ID", 1)):
        await host.refuses(name, word)

    async def state_after(key, order):
        """Of the core, once a task has been stopped by a wipe, or has ended before a load."""
        host.random.seed(2)  # The same stalls stop both tasks in the same cycle.
        await host.start_power(key)
        await host.refuses("CONTROL", ORDER["LOAD"])
        await (host.wait() if order == "LOAD" else ClockCycles(dut.aclk, 900))
        secret = state_of(dut.u_core)
        await host.order(order)
        await host.wait()
        await ClockCycles(dut.aclk, 12)  # The lanes' numbers are still on their way.
        return secret, state_of(dut.u_core)

    def differences(first, second):
        return [path for path in first if first[path] != second[path]]

    for order in ("WIPE", "LOAD"):
        states = []
        for key in (KEY, OTHER_KEY):
            states.append(await state_after(key, order))
            if order == "LOAD":
                await host.load_job()
        (secret, erased), (other_secret, other_erased) = states
        assert any(".registers[" in path for path in differences(secret, other_secret))
        assert differences(erased, other_erased) == []

    await host.order("LOCK")
    await host.refuses("CONTROL", ORDER["LOAD"])
    await host.order("ERASE")
    await host.wait()
    await host.refuses("CONTROL", ORDER["LOAD"])
    await host.check_scale(11)
    assert await host.read("STATUS") & LOCKED
    await host.reset()
    assert await host.read("ID") == 0
    await host.order("LOAD")
