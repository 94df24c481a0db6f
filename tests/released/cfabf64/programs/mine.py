# mine.py
"""A dual-issue core with a multi-ported register file and a pipelined multiplier."""

from collections import defaultdict

import isosim
from isosim import HazardError, Kind

REGISTERS, ADD_LATENCY, RETURN = 512, 2, 0
SEQUENCER = isosim.SequencerTiming(task=1, step=1, call=0)
# An instruction issues `delay` cycles after the one before it, so 0 is the same cycle.
# An address is a register's number, with its `indexed` bit below it.
WORD = isosim.WordFormat.of(op=2, left=10, right=10, result=10, delay=12)


def encode(operations):
    words, cycle = [], 0
    for operation in sorted(operations, key=lambda operation: operation.read):
        left, right, result = (
            address.register << 1 | address.indexed
            for address in (operation.left, operation.right, operation.result)
        )
        delay, cycle = operation.read - cycle, operation.read
        word = WORD.pack(op=operation.kind, left=left, right=right, result=result, delay=delay)
        words.append(word)
    last_write = max((operation.write for operation in operations), default=0)
    return [*words, WORD.pack(op=RETURN, delay=last_write - cycle)]


class Engine(isosim.ReferenceEngine):
    """The hardware. It sees only the words, and knows nothing of the schedule."""

    def __init__(self, keys, modulus, image):
        super().__init__(REGISTERS, SEQUENCER, image)
        self.keys, self.modulus = keys, modulus

    def power_up(self, env):
        self.free_at = {"adder": 0, "multiplier": 0}  # A unit stays busy when a routine ends.

    def routine(self, env, entry, selector):
        self.due = defaultdict(list)  # For each cycle, the (register, value) that arrive in it.
        for word in self.image.program[entry:]:
            fields = WORD.unpack(word)
            for _ in range(fields["delay"]):
                yield from self.finish_cycle(env)
            if fields["op"] == RETURN:
                break
            self.issue(env.now, fields, selector)
        yield from self.finish_cycle(env)
        if self.due:
            raise HazardError("unfinished work", env.now - 1, "a result is still in a pipeline")

    def issue(self, cycle, fields, selector):
        left, right, result = (
            self.address(fields[name] >> 1, fields[name] & 1, selector)
            for name in ("left", "right", "result")
        )
        for register, _ in self.due.get(cycle, []):
            if register in (left, right):
                raise HazardError("early read", cycle, f"register {register} is being written")
        a, b = self.registers.read(cycle, left), self.registers.read(cycle, right)
        if fields["op"] == Kind.MULTIPLY:
            unit, value = "multiplier", a * b
            latency, interval = self.keys.latency, self.keys.interval
            self.products += 1
        else:
            unit, value = "adder", a + b if fields["op"] == Kind.ADD else a - b
            latency, interval = ADD_LATENCY, 1
            self.additions += 1
        if cycle < self.free_at[unit]:
            raise HazardError("busy unit", cycle, f"the {unit} cannot start yet")
        self.free_at[unit] = cycle + interval
        self.due[cycle + latency].append((result, value % self.modulus))
        self.occupy(isosim.Busy(unit, Kind(fields["op"]).name.lower(), cycle, interval))

    def finish_cycle(self, env):
        results = self.due.pop(env.now, [])
        if len(results) > self.keys.write_ports:
            raise HazardError("port clash", env.now, "there are more results than write ports")
        for register, value in results:
            self.registers.write(env.now, register, value)
        yield env.timeout(1)


class Core(isosim.Build):
    """The machine, loaded with a compiled workload."""

    def __init__(self, keys, modulus, image):
        self.keys, self.modulus, self.image = keys, modulus, image

    def engine(self, name):
        return Engine(self.keys, self.modulus, self.image)

    def structure(self, technology):
        bits = self.modulus.bit_length()
        return isosim.Structure.given(
            luts=bits * (100 + 60 * self.keys.write_ports),
            ffs=bits * (40 + 8 * self.keys.latency),
            dsps=3 * technology.multiplier_blocks(bits, bits) // self.keys.interval,
            clock_mhz=min(200, 15 * self.keys.latency),
        )

    def hash_cycles(self, absorbed_bytes, squeezed_bytes):
        """SHAKE256, which SIKE needs: a Keccak permutation of 24 cycles for each 136 bytes."""
        return 24 * (absorbed_bytes // 136 + (squeezed_bytes + 135) // 136)


class Keys(isosim.CompilerKeys):
    latency: int = isosim.integer_key(8, "The multiplier's pipeline stages", 1, 64)
    interval: int = isosim.integer_key(1, "The cycles between two products' starts", 1, 64)
    write_ports: int = isosim.integer_key(1, "The register file's write ports", 1, 2)

    def target(self, workload):
        if self.interval > self.latency + 1:
            raise isosim.InfeasibleError("interval: a product must not outlast its routine")
        latency = self.latency
        add = isosim.Timing(holds=(("adder", 0), ("write port", ADD_LATENCY)), write=ADD_LATENCY)
        multiply = isosim.Timing(holds=(("write port", latency),), write=latency, takes_lane=True)
        datapath = isosim.Datapath(
            add=add,
            multiply=multiply,
            lanes=isosim.Lanes(units=1, interval=self.interval),
            capacities=(("write port", self.write_ports),),
        )
        return isosim.Target(
            datapath=datapath, registers=REGISTERS, sequencer=SEQUENCER, encode=encode
        )

    def load(self, workload, image):
        return Core(self, workload.program.modulus, image)
