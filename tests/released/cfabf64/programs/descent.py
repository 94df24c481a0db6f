# descent.py
import isosim
from isosim import Call, Variable

BITS = 61  # With p = 2^61 - 1, the curve y² = x³ + 6x² + x has points of order 2^61.
U, RETRY, A = Variable("u", degree=1), Variable("retry", degree=1), Variable("a")
POINT, CURVE, KERNEL, START = ((Variable(f"{name}0"), Variable(f"{name}1")) for name in "pcks")


@isosim.routine("begin")
def begin(state):
    state.store(CURVE, (state.constant(8), state.constant(4)))  # (A + 2C : 4C)
    state[RETRY] = state.constant(1)


@isosim.routine("guess")
def guess(state):
    state[U] = state[U] + 1
    for point in (POINT, START):
        state.store(point, (state[U] + state.constant(0, 1), state.constant(1)))


@isosim.routine("double")
def double(state):
    (x, z), (a, c) = state.load(POINT), state.load(CURVE)
    high, low = (x + z).square(), (x - z).square()
    cross, scaled = high - low, c * low
    state.store(POINT, (scaled * high, (scaled + a * cross) * cross))


@isosim.routine("judge")
def judge(state):
    x, z = state.load(POINT)  # It must have order 2, and not be (0, 0).
    state[RETRY] = 1 - ((x + 6 * z) * x + z.square()).is_zero()
    state.store(POINT, state.load(START))


@isosim.routine("derive")
def derive(state):
    x, z = state.load(POINT)
    state.store(CURVE, (z.square() - x.square(), z.square()))
    state.store(KERNEL, (x, z))


def image(state, point):
    (x, z), (u, v) = point, state.load(KERNEL)
    return x * (x * u - z * v), z * (x * v - z * u)


@isosim.routine("finish")
def finish(state):
    state[A] = 4 * state[CURVE[0]] * state[CURVE[1]].invert() - 2


class Descent(isosim.Workload):
    counted_phases = ("descent",)
    search = isosim.Loop(RETRY, (Call(guess), Call(double, BITS - 1), Call(judge)), bound=200)
    walk = isosim.Walk(isosim.Isogeny(2, POINT, double, derive, image), length=BITS)
    steps = Call(begin), search, walk, Call(finish)
    task = isosim.Task("descent", steps, (U,), outputs=(U, RETRY, A), public=("u",))
    program = isosim.Program(2**BITS - 1, (task,))

    def inputs(self, given, random):
        isosim.refuse_unknown_inputs(given, ("u",))
        return {"u": isosim.parse_integer("u", given.get("u", random.getrandbits(BITS - 1)))}

    def perform(self, processor, inputs):
        return processor.run("descent", "descent", {"u": (inputs["u"], 0)}, 0)


class DescentKeys(isosim.WalkKeys):
    @property
    def problem(self):
        return "A 2^61-isogeny"

    def workload(self):
        return Descent()
