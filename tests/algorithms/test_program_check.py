"""The mistakes that the author of a new workload makes, and what each is told."""

from functools import reduce

import pytest

import isosim
from isosim import Call, Program, Task, Variable
from isosim.algorithms.plain import PlainRunner, evaluate_plainly

P = 2**61 - 1
ONE_MOD_FOUR = 2**64 - 59
X, Y, REAL = Variable("x"), Variable("y"), Variable("real", degree=1)
PICKED = isosim.choose((X, Y), "key")
ROOT = pow(2, (ONE_MOD_FOUR - 1) // 4, ONE_MOD_FOUR)  # Of −1, so ROOT + i has the norm 0.
FIGURES = {"latency": 30, "interval": 6, "luts": 900, "ffs": 700, "dsps": 30, "clock_mhz": 180}


def assign(target, formula):
    def body(state):
        state[target] = formula(state)

    return isosim.routine("assign")(body)


SQUARE = Call(assign(X, lambda state: state[X].square()))
CANCEL = Call(assign(X, lambda state: state[X] * state[X].invert()))
CANCEL_REAL = Call(assign(REAL, lambda state: state[REAL] * state[REAL].invert()))


def task(*steps, name="main", inputs=(X,), outputs=(X,), key_bits=1):
    return Task(name, steps, inputs, outputs, key_bits)


def run(*tasks, modulus=P, values=None, key=0, names=None, counted=("work",), **design):
    class Mine(design.pop("base", isosim.Workload)):
        counted_phases = counted
        program = Program(modulus, tasks)

        def inputs(self, given, random):
            return {}

        def perform(self, runner, inputs):
            given = {"x": (3, 0), "real": (3, 0)} if values is None else values
            for name in names or [task.name for task in tasks]:
                outputs = runner.run("work", name, given, key)
            return outputs

    class Keys(isosim.WorkloadKeys):
        problem = property(lambda self: "Mine")

        def workload(self):
            return Mine()

    return isosim.run(workload=Keys, **(design or {"multiplier": FIGURES}))


@pytest.mark.parametrize(
    "design", [{}, {"machine": "carmela"}, {"machine": "cortex-m4"}, {"machine": "word-serial"}]
)
def test_a_value_without_an_inverse_is_refused_where_minus_one_is_a_square(design):
    with pytest.raises(isosim.InfeasibleError, match="1 mod 4, so i² = −1 makes no field"):
        run(task(CANCEL), modulus=ONE_MOD_FOUR, values={"x": (ROOT, 1)}, **design)


def test_gf_p2_is_found_inside_a_routine():
    step = Call(assign(REAL, lambda state: (state[REAL] + state.constant(0, 1)).invert().real))
    real = task(step, inputs=(REAL,), outputs=(REAL,))
    with pytest.raises(isosim.InfeasibleError, match="1 mod 4"):
        run(real, modulus=ONE_MOD_FOUR, values={"real": (ROOT, 0)})


def test_gf_p_takes_any_odd_prime():
    result = run(task(CANCEL_REAL, inputs=(REAL,), outputs=(REAL,)), modulus=ONE_MOD_FOUR)
    assert (result.verified, result.outputs["real"]) == (True, ["0x1", "0x0"])
    assert not any("field" in note for note in result.notes)


@pytest.mark.parametrize("modulus", [2**63 - 1, 2**64])
def test_the_modulus_is_an_odd_prime(modulus):
    with pytest.raises(isosim.InfeasibleError, match=r"not prime|must be an odd prime"):
        run(task(CANCEL), modulus=modulus)


KEEP = task(Call(assign(Y, lambda state: state[X].square())), name="keep")


@pytest.mark.parametrize(
    ("tasks", "message"),
    [
        ((KEEP, task(Call(assign(X, lambda state: state[Y] * state[X])))), "assign reads y"),
        ((KEEP, task(SQUARE, outputs=(Y,))), "the output y gets no value"),
        ((task(inputs=(), outputs=()),), "task main has no steps"),
        ((task(SQUARE), task(CANCEL)), "2 tasks named 'main'"),
        ((task(Call(SQUARE.routine, 5, 3, -1), key_bits=4),), "digit 3 to digit -1"),
        ((task(Call(SQUARE.routine, 5, 0, 1), key_bits=4),), "digit 0 to digit 4"),
    ],
)
def test_a_mistake_in_a_program_is_named(tasks, message):
    with pytest.raises(isosim.InputError, match=message):
        run(*tasks)


def test_a_kept_variable_is_refused_when_the_key_picks_it():
    reading = task(Call(assign(X, lambda state: state[PICKED].square()), key_step=1))
    with pytest.raises(isosim.InputError, match="y is read, but has no value"):
        PlainRunner(Program(P, (reading,))).run("", "main", {"x": (3, 0)}, 1)


@pytest.mark.parametrize("key", [0, 1])
def test_a_task_may_read_the_option_that_the_same_key_bit_wrote(key):
    write = Call(assign(PICKED, lambda state: state[REAL].square()), key_step=1)
    read = Call(assign(REAL, lambda state: state[PICKED].real.twice()), key_step=1)
    result = run(task(write, read, inputs=(REAL,), outputs=(REAL,)), key=key)
    assert (result.verified, result.outputs["real"]) == (True, [hex(18), "0x0"])


@pytest.mark.parametrize("engine", ["native", "simpy"])
@pytest.mark.parametrize(
    ("host", "message"),
    [
        ({"names": ["mian"]}, "no task 'mian'; it has main"),
        ({"values": {"y": (3, 0)}}, "no value is given for its input x"),
        ({"values": {"x": 3}}, r"give x as \(real, imaginary\)"),
        ({"counted": ("wrok",)}, "none of the counted phases .* that run are: work"),
    ],
)
def test_a_mistake_of_the_host_is_named_before_an_engine_meets_it(host, message, engine):
    with pytest.raises(isosim.InputError, match=message):
        run(task(SQUARE), **host, multiplier=FIGURES, engine=engine)


def test_a_program_without_tasks_is_refused_when_it_is_built():
    with pytest.raises(isosim.InputError, match="has no tasks"):
        run()


LADDER = Call(assign(PICKED, lambda state: state[PICKED].square()), repeat=2, key_step=1)
KEYED = task(LADDER, inputs=(X, Y), key_bits=2)
BOTH = {"x": (3, 0), "y": (5, 0)}
UNUSED = task(SQUARE, name="unused", inputs=())


@pytest.mark.parametrize(
    ("tasks", "options", "x", "cycles", "note"),
    [
        ((KEYED,), {"key": 2**70 + 5, "values": BOTH}, 9, None, "does not fit its key_bits"),
        ((KEYED,), {"key": -4, "values": BOTH}, 81, None, "does not fit its key_bits"),
        ((task(),), {}, 3, 73, None),
        ((task(SQUARE), task(SQUARE)), {}, 9, 232, "2 tasks named 'main'"),
        ((task(CANCEL),), {"modulus": ONE_MOD_FOUR}, 1, 2807, "1 mod 4"),
        ((task(SQUARE),), {"modulus": 2**63 - 1}, 9, None, "not prime"),
        ((task(SQUARE),), {"counted": ("work", "other")}, 9, 116, "'other' never runs"),
        ((task(SQUARE), UNUSED), {"names": ["main"]}, 9, 116, None),
    ],
)
def test_what_the_first_release_got_right_still_runs(tasks, options, x, cycles, note):
    """The cycles, where given, are those that the first release counted."""
    result = run(*tasks, **options)
    assert (result.verified, result.outputs["x"]) == (True, [hex(x), "0x0"])
    assert cycles in (None, result.cycles)
    assert note is None or note in result.notes[0]


@pytest.mark.parametrize("design", [{}, {"machine": "word-serial"}])
def test_generators_give_what_tuples_give(design):
    generated = run(Task("main", iter([SQUARE, SQUARE]), iter([X]), iter([X])), **design)
    assert (generated.verified, generated.outputs["x"]) == (True, [hex(81), "0x0"])
    assert generated.cycles == run(task(SQUARE, SQUARE), **design).cycles
    assert Program(P, iter([KEEP])).tasks == (KEEP,)
    assert run(Task("main", [SQUARE, SQUARE], [X], [X]), **design).cycles == generated.cycles


INDEXED = assign(X, lambda state: state[isosim.choose((X, Y), "index")].square())


@pytest.mark.parametrize("machine", ["systolic", "carmela", "word-serial"])
@pytest.mark.parametrize(
    ("mistaken", "message"),
    [
        (Task("main", SQUARE, (X,), (X,)), "steps must be a tuple of calls; a tuple of one needs"),
        (task(SQUARE.routine), "steps must be a tuple of calls, but has Routine"),
        (task(SQUARE, inputs=X), "inputs must be a tuple of variables; a tuple of one needs"),
        (task(SQUARE, outputs=("x",)), "outputs must be a tuple of variables, but has 'x'"),
        (task(Call(SQUARE.routine.body)), "'body' is no routine"),
        (task(Call(SQUARE.routine, repeat=0)), "repeat=0; leave out"),
        (task(Call(LADDER.routine, key_step=2)), "key_step=2, which must be"),
        (task(Call(LADDER.routine)), r"needs a key_step .* the choice by key of \(x, y\)"),
        (task(Call(INDEXED, key_step=1)), "cannot have a key_step"),
        (task(Call(INDEXED, index=2)), "index=2, and the choice by index of .* no such option"),
        (SQUARE, "the program's tasks must be a tuple of tasks, but has Call"),
    ],
)
def test_a_malformed_task_is_named_before_a_compiler_meets_it(mistaken, message, machine):
    with pytest.raises(isosim.InputError, match=message):
        run(mistaken, machine=machine)


@pytest.mark.parametrize(
    ("mistake", "message"),
    [
        (lambda: isosim.routine(lambda state: None), "a routine needs a name"),
        (lambda: isosim.choose((X, Y), "bit"), "not by 'bit'"),
        (lambda: isosim.choose(X, "key"), "a choice is between variables"),
        (lambda: run(task(SQUARE), base=object), "derive its class from isosim.Workload"),
        (lambda: run(task(SQUARE), counted="work"), "counted_phases must be a tuple of names"),
        (lambda: run(task(SQUARE), counted=iter(["work"])), "counted_phases must be a tuple"),
        (lambda: run(task(SQUARE), values={"x": (1.5, 0)}), "parts of x must be integers"),
        (lambda: run(task(SQUARE), values={X: (3, 0)}), "give it by name, as {'x'"),
    ],
)
def test_a_misused_name_says_how_to_use_it(mistake, message):
    with pytest.raises(isosim.InputError, match=message):
        mistake()


def test_a_key_digit_without_an_option_is_named():
    wide = Task("main", (LADDER,), (X, Y), (X,), key_bits=4, digit_bits=2)
    with pytest.raises(isosim.InputError, match="has no option 3"):
        run(wide, values=BOTH, key=3, machine="word-serial")


@pytest.mark.parametrize(
    ("formula", "hint"),
    [
        (lambda x: x**-1, r"invert\(\)"),
        (lambda x: x**x, "an exponent is an integer"),
        (lambda x: x.is_odd(), r"for GF\(p\)"),
        (lambda x: x / x, r"invert\(\)"),
        (lambda x: 1 / x, r"invert\(\)"),
        (lambda x: x % P, "already reduces"),
    ],
)
def test_an_operator_that_elements_lack_names_its_replacement(formula, hint):
    with pytest.raises(isosim.IsosimError, match=hint):
        run(task(Call(assign(X, lambda state: formula(state[X])))))


class Squarings(isosim.Workload):
    counted_phases = ("work",)

    def __init__(self, count):
        if count:
            self.program = Program(P, (task(Call(SQUARE.routine, count)),))

    def inputs(self, given, random):
        return {}

    def perform(self, runner, inputs):
        return runner.run("work", "main", {"x": (3, 0)}, 0)


class SquaringsKeys(isosim.WorkloadKeys):
    count: int = isosim.integer_key(1, "The squarings", 0, 4)
    problem = property(lambda self: "Squarings")

    def workload(self):
        return Squarings(self.count)


def test_a_workload_may_make_its_program_from_its_keys():
    assert isosim.run(workload=SquaringsKeys, count=3).outputs["x"] == [hex(3**8), "0x0"]
    with pytest.raises(isosim.InputError, match="Squarings has no program"):
        isosim.run(workload=SquaringsKeys, count=0)


@pytest.mark.parametrize(
    ("steps", "options", "message"),
    [
        ([isosim.Loop(X, [SQUARE], 0)], {}, "needs a bound from 1 to 10,000"),
        ([isosim.Loop(X, [SQUARE], 10_001)], {}, "needs a bound"),
        ([isosim.Loop(X, SQUARE, 2)], {}, "needs its comma"),
        ([isosim.Branch("x", [SQUARE])], {}, "a flag is a Variable"),
        ([isosim.Branch(Y, [SQUARE])], {}, "a Branch reads y, which has no value"),
        ([reduce(lambda inner, _: isosim.Branch(X, [inner]), range(17), SQUARE)], {}, "16 deep"),
        ([isosim.Walk(SQUARE, 3)], {}, "starts with an Isogeny"),
        ([SQUARE], {"public": ("z",)}, "public names 'z'"),
        ([Call(SQUARE.routine, key_step=1)], {"scalars": {"k": 2}}, "must name its scalar"),
        ([Call(SQUARE.routine, 3, 0, 1, "k")], {"scalars": {"k": 2, "l": 2}}, "k has 2 bits"),
    ],
)
def test_a_mistake_in_the_control_is_named(steps, options, message):
    with pytest.raises(isosim.InputError, match=message):
        run(Task("main", steps, (X,), (X,), **options))


def test_the_systolic_core_follows_a_choice_by_index_of_any_width():
    assert run(task(Call(INDEXED, index=1), inputs=(X, Y)), values=BOTH).verified
    u, v = Variable("u"), Variable("v")
    first, second = isosim.choose((X, Y), "index"), isosim.choose((u, v), "index")
    product = Call(assign(REAL, lambda state: (state[first] * state[second]).real), index=1)
    values = BOTH | {"u": (7, 0), "v": (11, 0)}
    result = run(task(product, inputs=(X, Y, u, v), outputs=(REAL,)), values=values)
    assert (result.verified, result.outputs["real"]) == (True, [hex(55), "0x0"])


@pytest.mark.parametrize("multiplier", ["systolic", "pipelined", FIGURES])
def test_every_multiplier_takes_a_prime_that_is_one_modulo_four(multiplier):
    cancel = task(CANCEL_REAL, inputs=(REAL,), outputs=(REAL,))
    assert run(cancel, modulus=2**255 - 19, multiplier=multiplier).verified


def test_a_variable_of_degree_one_takes_no_imaginary_part():
    with pytest.raises(isosim.InputError, match="imaginary part must be 0"):
        run(task(CANCEL_REAL, inputs=(REAL,), outputs=(REAL,)), values={"real": (3, 1)})


def test_a_variables_name_is_no_index_of_the_state():
    for routine in (assign(X, lambda state: state["x"]), assign("x", lambda state: state[X])):
        with pytest.raises(isosim.IsosimError, match="a Variable or a choice, not with 'x'"):
            run(task(Call(routine)))


@pytest.mark.parametrize(
    ("outputs", "message"),
    [
        (None, "Odd.perform must return a dictionary of the outputs by name, not None"),
        ({"y": "a"}, "the output y must be an int, bytes, or a tuple of integers, not 'a'"),
        ({"y": ((1, 2), (3, 4))}, "the output y must be"),
        ({"y": 0.5}, "the output y must be"),
    ],
)
def test_an_output_that_a_result_cannot_show_is_named(outputs, message):
    class Odd(isosim.Workload):
        counted_phases = ("work",)
        program = Program(P, (task(SQUARE),))

        def inputs(self, given, random):
            return {}

        def perform(self, runner, inputs):
            runner.run("work", "main", {"x": (3, 0)}, 0)
            return outputs

    with pytest.raises(isosim.InputError, match=message):
        evaluate_plainly(Odd(), {})


def test_a_problem_without_its_property_decorator_still_gives_the_title():
    class Undecorated(SquaringsKeys):
        def problem(self):
            return f"{self.count} squarings"

    assert isosim.run(workload=Undecorated, count=3).problem == "3 squarings"


def test_too_few_registers_suggest_no_key_that_the_workload_lacks():
    with pytest.raises(isosim.InfeasibleError, match=r"registers: assign needs \d+, not 2$"):
        run(task(SQUARE), multiplier=FIGURES, registers=2)


def test_a_key_of_both_workload_and_machine_must_have_one_value():
    class Clashing(SquaringsKeys):
        multipliers: int = 3

    with pytest.raises(isosim.InputError, match=r"multipliers: workload .* both have this key"):
        isosim.run(workload=Clashing)
    assert isosim.run(workload=Clashing, multipliers=4).design["multipliers"] == 4


def walk(length=3, degree=2, point=(X,), image=lambda state, point: point, **options):
    step = isosim.Isogeny(degree, point, SQUARE.routine, SQUARE.routine, image)
    return isosim.Walk(step, length, **options)


def storing(state, point):
    state[Y] = point[0]
    return point


@pytest.mark.parametrize(
    ("step", "message"),
    [
        (walk(length=10**6), "length is an integer from 1 to 10,000"),
        (walk(degree="2"), "degree is an integer from 2 up"),
        (walk(point=()), "needs variables of its own"),
        (walk(passengers=((X,),)), "needs variables of its own"),
        (walk(image=SQUARE.routine), "image must be a plain function"),
        (walk(image=lambda state, point: None), "image must return a tuple of as many"),
        (walk(change_model=lambda state, point: point * 2), "change_model must return a tuple"),
        (walk(image=storing), "image must store nothing"),
        (
            reduce(lambda inner, _: isosim.Loop(X, (inner,), 10_000), range(5), SQUARE),
            "multiply to 1,000,000,000,000, and the most is 100,000,000",
        ),
    ],
)
def test_a_mistake_in_a_walk_or_in_nested_loops_is_named(step, message):
    with pytest.raises(isosim.InputError, match=message):
        run(task(step))


def test_one_note_is_not_taken_for_a_note_of_each_letter():
    class Noted(isosim.Workload):
        notes = "The host draws the key."

    with pytest.raises(isosim.InputError, match="notes must be a tuple of sentences"):
        run(task(SQUARE), base=Noted)
