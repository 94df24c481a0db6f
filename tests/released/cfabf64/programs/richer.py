"""The manual's machine with every option of a target: an inverter, tests and Montgomery form."""

from collections import defaultdict

import isosim
from isosim import HazardError, Kind

REGISTERS, RETURN = 512, 0
SEQUENCER = isosim.SequencerTiming(task=1, step=1, call=0, jump=2)
WORD = isosim.WordFormat.of(op=3, left=10, right=10, result=10, delay=12)
UNITS = {Kind.MULTIPLY: "multiplier", Kind.INVERT: "inverter"}  # The adders do all else.
LATENCIES = {"adder": 2, "multiplier": 6, "inverter": 30}
ADDERS, LANES, INTERVAL, WRITE_PORTS = 2, 2, 3, 2


def montgomery_bits(modulus):
    return modulus.bit_length() + 3


def encode(operations):
    words, cycle = [], 0
    for operation in sorted(operations, key=lambda operation: operation.read):
        assert isinstance(operation, isosim.PlacedOperation)
        assert operation.write - operation.read == LATENCIES[UNITS.get(operation.kind, "adder")]
        left, right, result = (
            address.register << 1 | address.indexed
            for address in (operation.left, operation.right, operation.result)
        )
        delay, cycle = operation.read - cycle, operation.read
        word = WORD.pack(op=operation.kind, left=left, right=right, result=result, delay=delay)
        words.append(word)
    last_write = max((operation.write for operation in operations), default=0)
    return [*words, WORD.pack(op=RETURN, delay=last_write - cycle)]


def compute(kind, a, b, p):
    radix = 2 ** montgomery_bits(p)
    match kind:
        case Kind.ADD:
            return a + b
        case Kind.SUBTRACT:
            return a - b
        case Kind.MULTIPLY:
            return a * b * pow(radix, -1, p)
        case Kind.INVERT:
            return radix**2 * pow(a, p - 2, p)
        case Kind.IF_ZERO:
            return b if a in (0, p) else 0
        case Kind.IF_ODD:
            return b if a % 2 and a != p else 0


class Engine(isosim.ReferenceEngine):
    def __init__(self, modulus, image):
        super().__init__(REGISTERS, SEQUENCER, image)
        self.modulus = modulus

    def power_up(self, env):
        self.free_at = {"adder": [0] * ADDERS, "multiplier": [0] * LANES, "inverter": [0]}

    def routine(self, env, entry, selector):
        self.due = defaultdict(list)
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
        kind = Kind(fields["op"])
        unit = UNITS.get(kind, "adder")
        left, right, result = (
            self.address(fields[name] >> 1, fields[name] & 1, selector)
            for name in ("left", "right", "result")
        )
        if kind == Kind.INVERT:
            right = left
        for register, _ in self.due.get(cycle, []):
            if register in (left, right):
                raise HazardError("early read", cycle, f"register {register} is being written")
        a, b = self.registers.read(cycle, left), self.registers.read(cycle, right)
        copies = self.free_at[unit]
        if cycle < min(copies):
            raise HazardError("busy unit", cycle, f"no {unit} can start yet")
        lane = copies.index(min(copies))
        busy = {"adder": 1, "multiplier": INTERVAL, "inverter": LATENCIES["inverter"]}[unit]
        copies[lane] = cycle + busy
        value = compute(kind, a, b, self.modulus) % self.modulus
        self.due[cycle + LATENCIES[unit]].append((result, value))
        self.products += unit == "multiplier"
        self.additions += unit == "adder"
        self.occupy(isosim.Busy(unit, kind.name.lower(), cycle, busy, lane=lane, lanes=len(copies)))

    def finish_cycle(self, env):
        results = self.due.pop(env.now, [])
        if len(results) > WRITE_PORTS:
            raise HazardError("port clash", env.now, "there are more results than write ports")
        for register, value in results:
            self.registers.write(env.now, register, value)
        yield env.timeout(1)


class Core(isosim.Build):
    def __init__(self, modulus, image):
        self.modulus, self.image = modulus, image

    def engine(self, name):
        return Engine(self.modulus, self.image)

    def structure(self, technology):
        return isosim.Structure.given(luts=900, ffs=700, dsps=4, brams=2, clock_mhz=100)

    def listing(self):
        return "".join(f"{Kind(op).name}\n" for word in self.image.program if (op := word % 8))

    def notes(self):
        return ("This machine is made up.",)

    def cycle_notes(self, cycles, calls):
        return (f"It made {sum(calls.values())} calls in {cycles} cycles.",)


class Keys(isosim.CompilerKeys):
    colour: int = isosim.integer_key(1, "It changes no figure", 1, 9)

    def idle_keys(self):
        return [*super().idle_keys(), "colour"]

    def target(self, workload):
        def timing(unit, *holds, takes_lane=False):
            write = LATENCIES[unit]
            holds = (*holds, ("write port", write))
            return isosim.Timing(holds=holds, write=write, takes_lane=takes_lane)

        datapath = isosim.Datapath(
            add=timing("adder", ("adder", 0)),
            multiply=timing("multiplier", takes_lane=True),
            invert=timing("inverter"),
            lanes=isosim.Lanes(LANES, INTERVAL),
            capacities=(("adder", ADDERS), ("write port", WRITE_PORTS)),
        )
        assert (datapath.add.write, datapath.multiply.write, datapath.invert.write) == (2, 6, 30)
        assert datapath.lanes.units == LANES
        return isosim.Target(
            datapath=datapath,
            registers=REGISTERS,
            sequencer=SEQUENCER,
            encode=encode,
            tests=True,
            montgomery_bits=montgomery_bits(workload.program.modulus),
        )

    def load(self, workload, image):
        return Core(workload.program.modulus, image)
