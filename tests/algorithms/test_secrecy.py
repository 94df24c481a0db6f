"""Each way in which a secret can reach a flag is found, and no public value is taken for one."""

import pytest

import isosim
from isosim import Branch, Call, Loop, Variable
from isosim.algorithms.secrecy import trace_secrets
from tests.steered import steered

SECRET, OPEN, FLAG, HELD, OTHER = (Variable(n, 1) for n in ("s", "open", "flag", "held", "other"))
BY_KEY, BY_INDEX = isosim.choose((OPEN, OTHER), "key"), isosim.choose((OPEN, SECRET), "index")


def copies(*pairs, **call):
    """A call that does each `target = source` in turn."""

    def body(state):
        for target, source in pairs:
            state[target] = state.constant(1) if source is None else state[source] + 1

    return Call(isosim.routine("copy")(body), **call)


def image(state, point):
    return (point[0] * state[SECRET],)


SHIFT = (FLAG, HELD), (HELD, SECRET)
KEYED = {"key_step": 1, "scalar": "k"}
STEP = isosim.Isogeny(2, (HELD,), copies((HELD, HELD)).routine, copies((FLAG, HELD)).routine, image)


@pytest.mark.parametrize(
    ("steps", "is_secret"),
    [
        ([copies((FLAG, OPEN))], False),
        ([copies((FLAG, SECRET))], True),
        ([copies((FLAG, SECRET)), copies((FLAG, None))], False),
        ([copies(*SHIFT)], False),
        ([copies(*SHIFT, repeat=2)], True),
        ([Loop(OPEN, [copies(*SHIFT)], 2)], True),
        ([copies((FLAG, BY_KEY), **KEYED)], True),
        ([copies((FLAG, BY_KEY), key_step=1, scalar="known")], False),
        ([copies((BY_KEY, None), **KEYED), copies((FLAG, OTHER))], True),
        ([copies((FLAG, BY_INDEX), index=0)], False),
        ([copies((FLAG, BY_INDEX), index=1)], True),
        ([Branch(SECRET, [copies((FLAG, None))])], True),
        ([Branch(SECRET, [Branch(OPEN, [], [copies((FLAG, None))])])], True),
        ([Branch(SECRET, [copies((FLAG, None))], public_because="it is published")], False),
        ([copies((FLAG, SECRET)), Branch(OPEN, [copies((FLAG, None))])], True),
        ([isosim.Walk(STEP, 1)], False),
        ([isosim.Walk(STEP, 2)], True),
    ],
)
def test_a_secret_is_followed_to_the_flag(steps, is_secret):
    inputs = SECRET, OPEN, FLAG, HELD, OTHER
    public = *(variable.name for variable in inputs[1:]), "known"
    steps = *steps, Branch(FLAG, ())
    task = isosim.Task("task", steps, inputs, (), scalars={"k": 1, "known": 1}, public=public)
    last = trace_secrets(isosim.Program(7, (task,)))[-1]
    assert (last.flag, last.leaks) == ("flag", is_secret)


@pytest.mark.parametrize(
    ("keys", "depends", "words"),
    [
        (steered(0), True, "the branch on w goes by"),
        ({"workload": "csidh", "degrees": [3, 5, 7]}, False, "once in ℓ tries"),
        ({"workload": "x25519"}, False, "no loop or branch"),
    ],
)
def test_explain_gives_the_verdict(keys, depends, words):
    timing = isosim.explain(changes=False, multipliers=2, **keys).as_dict()["timing"]
    assert timing["depends_on_secret"] is depends
    assert words in timing["verdict"]
