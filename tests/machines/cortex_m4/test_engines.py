"""Both engines, on hand-written field-operation programs."""

import pytest

from isosim.errors import HazardError
from isosim.machines.cortex_m4.engine.native import native_engine
from isosim.machines.cortex_m4.engine.reference import ProcessorReference
from isosim.machines.cortex_m4.model.encoding import INSTRUCTION, POINTER, FieldOp
from isosim.machines.cortex_m4.model.processor import Costs, Processor
from isosim.models.image import Image, Port
from isosim.models.sequencer import KeyStep, SequencerTiming, Step, step_format

COSTS = Costs(
    add=10, subtract=20, multiply=400, square=300, copy=5, if_zero=7, if_odd=6, select=2, leave=1
)
MACHINE = Processor(251, 16, COSTS, SequencerTiming(0, 0, 0))
PORT = Port(0, 2, 2, {}, {})
RETURN = (FieldOp.RETURN,)
TABLE = [(FieldOp.OPTION, 0, register) for register in (2, 0, 1)]

pytestmark = pytest.mark.parametrize("make", [native_engine, ProcessorReference])


def run(make, lines, key=0, index=0, key_step=KeyStep.NONE):
    """Registers 0 to 2 hold 500, 7 and 30. Register 3 is unwritten, and 4 and 5 are scratch."""
    names = "op", "target", "left", "right"
    words = tuple(INSTRUCTION.pack(**dict(zip(names, line, strict=False))) for line in lines)
    step = Step(0, 1, index, key_step, 1)
    form = step_format([step])
    rom = (form.pack(repeat=1, index=index, key_step=key_step, last=1),)
    image = Image(words, rom, form, {0: 500, 1: 7, 2: 30}, {}, 0, 4, {}, ())
    return make(MACHINE, image).run(PORT, key, trace=True)


def test_each_operation_writes_in_the_last_of_its_cycles(make):
    lines = [
        (FieldOp.ADD, 4, 0, 1),
        (FieldOp.SUBTRACT, 4, 4, 2),
        (FieldOp.MULTIPLY, 5, 4, 1),
        (FieldOp.SQUARE, 5, 0),
        (FieldOp.COPY, 3, 4),
        RETURN,
    ]
    result = run(make, lines)
    cycles, registers, values = zip(*result.writes, strict=True)
    assert (cycles, registers) == ((9, 29, 429, 729, 734), (4, 4, 5, 5, 3))
    assert (values[0], values[1], values[4]) == (5, 477, 477)
    assert [value * 2**16 % 251 for value in values[2:4]] == [477 * 7 % 251, 500**2 % 251]
    assert result.routines == [(0, 1, 736, 2, 3)]


@pytest.mark.parametrize(("picked", "value"), [(0, 30), (1, 500), (2, 7)])
def test_a_pointer_follows_the_key_digit_or_the_index(make, picked, value):
    def copy(select):
        return [(select, POINTER), *TABLE, (FieldOp.COPY, 3, POINTER), RETURN]

    by_key = run(make, copy(FieldOp.BY_KEY), key=picked, key_step=KeyStep.UP)
    assert (
        by_key.writes == run(make, copy(FieldOp.BY_INDEX), index=picked).writes == [(6, 3, value)]
    )


@pytest.mark.parametrize(
    ("lines", "kind", "cycle"),
    [
        ([(FieldOp.ADD, 4, 0, 3), RETURN], "unwritten register", 10),
        ([(FieldOp.SQUARE, 4, 5), RETURN], "unwritten register", 10),
        ([(FieldOp.COPY, 4, POINTER), RETURN], "bad address", 10),
        ([(FieldOp.BY_INDEX, POINTER), *TABLE, RETURN], "bad address", 10),
        ([(FieldOp.OPTION,), RETURN], "bad instruction", 10),
        ([(15,), RETURN], "bad instruction", 10),
        ([], "bad address", 10),
    ],
)
def test_a_planted_fault_is_named_with_its_cycle(make, lines, kind, cycle):
    with pytest.raises(HazardError) as caught:
        run(make, [(FieldOp.ADD, 0, 0, 1), *lines], index=3)
    assert (caught.value.kind, caught.value.cycle) == (kind, cycle)
