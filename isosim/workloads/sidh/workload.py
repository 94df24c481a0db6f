"""The SIDH key exchange, as Koziel et al. 2018 run it: four rounds with one inversion each."""

from collections.abc import Mapping
from dataclasses import dataclass
from random import Random

from isosim.algorithms.curves import isogeny_steps as steps
from isosim.algorithms.curves.formula_set import FormulaSet
from isosim.algorithms.curves.ladders import base_field_ladder
from isosim.algorithms.curves.variables import BASIS, COEFFICIENT, J_INVARIANT, MASK, PASSENGERS
from isosim.algorithms.curves.velu import AffineCurve
from isosim.algorithms.element import Pair
from isosim.algorithms.inputs import parse_integer, parse_pair, refuse_unknown_inputs
from isosim.algorithms.primes import Prime
from isosim.algorithms.program import Program, Task
from isosim.algorithms.workload import Data, Datum, TaskRunner, Workload
from isosim.caches import cached
from isosim.errors import CheckError, InfeasibleError, InputError
from isosim.workloads.sidh.torsion import generator

_PARTIES = ("alice", "bob")
_PUBLIC_KEY = (*BASIS, COEFFICIENT)


@dataclass(frozen=True)
class Sidh(Workload):
    """A whole key exchange, in which one machine plays both Alice and Bob."""

    prime: Prime
    formulas: FormulaSet
    randomize: bool = False

    counted_phases = ("alice_round1", "bob_round1", "alice_round2", "bob_round2")
    varies = False

    def __post_init__(self) -> None:
        if self.prime.e2 % 2 or self.prime.e2 < 4 or self.prime.e3 < 1:
            raise InfeasibleError(
                f"prime: sidh needs an even e2 ≥ 4 and e3 ≥ 1, which {self.prime} does not have"
            )

    @property
    @cached(16)
    def program(self) -> Program:
        """Four tasks: each party's public key, and each party's shared secret."""
        prime, formulas, randomize = self.prime, self.formulas, self.randomize
        two, three = generator(prime.value, 2, prime.e2), generator(prime.value, 3, prime.e3)
        mask = (MASK,) if randomize else ()
        first_rounds, second_rounds = [], []
        for party, own, other, bits, side, chain, length in (
            ("alice", two, three, prime.e2, formulas.four, steps.chain_above_origin, prime.e2 // 2),
            ("bob", three, two, (3**prime.e3).bit_length(), formulas.three, steps.chain, prime.e3),
        ):
            first = (
                *base_field_ladder(own.point, bits, randomize),
                steps.load_curve(0),
                steps.load_passengers(other.basis),
                *chain(side, length, PASSENGERS),
                *steps.normalize_public_key(side),
            )
            second = (
                *formulas.three_point_ladder(bits, randomize),
                *chain(side, length, ()),
                *steps.j_invariant(side),
            )
            first_rounds.append(Task(f"{party}_round1", first, mask, _PUBLIC_KEY, bits))
            second_rounds.append(
                Task(f"{party}_round2", second, _PUBLIC_KEY + mask, (J_INVARIANT,), bits)
            )
        return Program(prime.value, (*first_rounds, *second_rounds))

    def inputs(self, given: Mapping[str, object], random: Random) -> dict[str, Datum]:
        """Both secret keys and, if the design randomises, the projective factors."""
        masks = ("alice_mask", "bob_mask") if self.randomize else ()
        refuse_unknown_inputs(given, ("alice_key", "bob_key", *masks))
        p, inputs = self.prime.value, dict[str, Datum]()
        # Alice's Q shares its point of order 2 with P, so her key is even.
        for name, step, order, accepted in (
            ("alice_key", 2, 2**self.prime.e2, "an even number from 2 to 2^e2 − 2"),
            ("bob_key", 1, 3**self.prime.e3, "from 1 to 3^e3 − 1"),
        ):
            key = parse_integer(name, given.get(name, random.randrange(step, order, step)))
            if key not in range(step, order, step):
                raise InputError(f"input {name}: must be {accepted}")
            inputs[name] = key
        for name in masks:
            drawn = random.randrange(1, p), random.randrange(p)
            inputs[name] = mask = parse_pair(name, given.get(name, drawn), p)
            if mask[0] == 0:
                raise InputError(f"input {name}: the real part must not be 0")
        return inputs

    def perform(self, runner: TaskRunner, inputs: Data) -> dict[str, Datum]:
        """Runs both rounds of both parties, and fails if their secrets differ."""

        def run(party: str, number: int, values: Mapping[str, Pair]) -> dict[str, Pair]:
            if self.randomize:
                values = {**values, MASK.name: inputs[f"{party}_mask"]}
            task = f"{party}_round{number}"
            return runner.run(task, task, values, inputs[f"{party}_key"])

        alice, bob = (run(party, 1, {}) for party in _PARTIES)
        shared = run("alice", 2, bob)[J_INVARIANT.name]
        if run("bob", 2, alice)[J_INVARIANT.name] != shared:
            raise CheckError("Alice and Bob computed different secrets")
        return {
            "alice_public_j": self._public_j(alice),
            "bob_public_j": self._public_j(bob),
            "shared_j": shared,
        }

    def _public_j(self, public_key: Mapping[str, Pair]) -> Pair:
        return AffineCurve.montgomery(public_key[COEFFICIENT.name], self.prime.value).j_invariant
