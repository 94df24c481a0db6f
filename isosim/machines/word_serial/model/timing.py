"""The hardware's loops, step by step. A step is one use of the multiply-accumulate unit.

A step addresses the RAM in its own cycle, and computes and writes in the next. So with one port, a
step that reads must stall for a cycle if the step before it writes.
"""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import NamedTuple

from isosim.caches import cached
from isosim.machines.word_serial.model.encoding import HOLDS, PRODUCTS, TESTS, Encoding, Op, op_of
from isosim.machines.word_serial.model.machine import WordSerialMachine

PICK_STEPS = 3
"""A digit may lie across two words of the key, and the second takes a cycle to arrive."""


class Form(NamedTuple):
    """All that the loops of one instruction depend on."""

    op: Op
    reads_left: bool = True
    """Whether that operand comes from the RAM, and not from the buffer."""
    reads_right: bool = True
    writes: bool = True
    is_sum: bool = False
    """Whether it is a product that follows a `HOLD`."""
    modulus: int = 0


class Step(NamedTuple):
    """How many words of the RAM it reads and writes, and whether it multiplies two words."""

    reads: int = 0
    writes: bool = False
    multiplies: bool = False


class Work(NamedTuple):
    """What one instruction does."""

    cycles: int
    """From its first step to its last, with the stalls. Its last write is in the cycle after."""
    least_wait: int
    """With one port, no instruction starts during that write."""
    steps: int
    word_products: int
    reads: int
    writes: int

    def lasts(self, wait: int) -> int:
        """The cycles until the next instruction starts."""
        return self.cycles + max(wait, self.least_wait)


def forms(code: Encoding, words: Iterable[int]) -> Iterator[tuple[dict[str, int], Form]]:
    """The fields and the form of each instruction, up to the first return."""
    op = Op.RETURN
    for fields in map(code.word.unpack, words):
        left, right, target = (fields[name] != code.buffer for name in ("left", "right", "target"))
        op, is_sum = op_of(fields["op"]), op in HOLDS
        yield fields, Form(op, left, right, target, is_sum, fields["modulus"])
        if op is Op.RETURN:
            return


@cached(1024)
def work(machine: WordSerialMachine, form: Form) -> Work:
    """Counts the steps of an instruction."""
    steps = list(_steps(machine, form))
    stalls = sum(one.writes and other.reads > 0 for one, other in pairwise(steps))
    reads, writes, products = map(sum, zip(*steps, strict=True))
    cycles = len(steps) + machine.has_one_port * stalls
    return Work(cycles, machine.has_one_port and form.writes, len(steps), products, reads, writes)


def _steps(machine: WordSerialMachine, form: Form) -> Iterator[Step]:
    op, words = form.op, machine.words
    if op in (Op.RETURN, Op.PICK):
        yield from [Step()] if op is Op.RETURN else [Step(reads=1)] * (PICK_STEPS - 1) + [Step()]
        return
    left, right = form.reads_left and op not in HOLDS, form.reads_right and op is not Op.COPY
    # A first pass tests the left operand, or moves it to the buffer so that one port is enough.
    if op in TESTS or (machine.has_one_port and left and right):
        yield from [Step(reads=left)] * words
        left = False
    if op in PRODUCTS:
        yield from _columns(machine, form, reads=1 + left)
    elif op in (Op.ADD, Op.SUBTRACT) and not machine.arithmetic.guard_bits:
        yield from [Step(left + right)] * words + [Step(writes=form.writes)] * words
    else:
        yield from [Step(left + right, form.writes)] * words


def _columns(machine: WordSerialMachine, form: Form, reads: int) -> Iterator[Step]:
    """Product scanning: column k adds up the products of all words whose places add up to k.

    Each of the first columns gives a word of the Montgomery quotient, and each later one a word of
    the result. The quotient's products come first, as they leave the RAM free for that write.
    """
    words, rounds, used = machine.words, machine.rounds, machine.moduli[form.modulus].used_words
    reducing = Step(multiplies=True)
    for column in range(rounds + words):
        places = [at for at in range(words) if 0 <= column - at < words]
        steps = [reducing for at in range(1, words) if used >> at & 1 and 0 <= column - at < rounds]
        own = (at for at in places if form.op is Op.MULTIPLY or 2 * at <= column)
        steps += [Step(reads, multiplies=True) for _ in own]
        steps += [Step(1, multiplies=True) for _ in places if form.is_sum]
        if column < rounds and used & 1:
            steps += [reducing] * 2  # The quotient's word, and its product with the lowest of p.
        *others, last = steps or [Step()]
        yield from (*others, last._replace(writes=form.writes and column >= rounds))
