"""A whole verification, as in FIPS 186-4: what the host does around the core's two tasks."""

from collections.abc import Mapping
from dataclasses import dataclass
from random import Random

from isosim.algorithms.curves.nist import NistCurve
from isosim.algorithms.inputs import parse_bytes, refuse_unknown_inputs
from isosim.algorithms.program import Program
from isosim.algorithms.workload import Data, Datum, TaskRunner, Workload
from isosim.caches import cached
from isosim.errors import InputError
from isosim.workloads.ecdsa.tasks import SCALARS, VERIFY, Tasks

_INPUTS = "public_key", "digest", "signature"
_UNCOMPRESSED = b"\x04"


@dataclass(frozen=True)
class EcdsaVerification(Workload):
    """From a public key, a digest and a signature to a verdict."""

    curve: NistCurve
    window_bits: int

    counted_phases = (VERIFY,)
    varies = False  # A random signature meets an exceptional addition with a negligible chance.
    notes = (
        "The host does this uncounted: it hashes the message, splits the bytes into numbers, "
        "checks their ranges, and copies the two scalars into the key register.",
        "The cycles are the same for all inputs, except for those that make an addition meet two "
        "points with one x. Such a sum is computed again, in complete formulas.",
    )

    @property
    @cached(16)
    def program(self) -> Program:
        """One task modulo the order, and one modulo p."""
        tasks = Tasks(self.curve, self.window_bits)
        return Program(self.curve.p, (tasks.scalars(), tasks.verify()))

    @property
    def number_bytes(self) -> int:
        """Those of a coordinate, and of r and s, which are as long on every NIST curve."""
        return -(-self.curve.p.bit_length() // 8)

    @property
    def example(self) -> dict[str, bytes]:
        """Valid inputs that are always the same, for the test of an export's driver."""
        return self._signed(Random(0))

    def inputs(self, given: Mapping[str, object], random: Random) -> dict[str, Datum]:
        """They may be any bytes. Without them, a random key signs a random digest."""
        refuse_unknown_inputs(given, _INPUTS)
        if given and len(given) < len(_INPUTS):
            raise InputError("inputs: give public_key, digest and signature, or none of them")
        given = given or self._signed(random)
        return {name: parse_bytes(name, given[name]) for name in _INPUTS}

    def perform(self, runner: TaskRunner, inputs: Data) -> dict[str, Datum]:
        """The core runs even for malformed bytes, so that every input has cycles."""
        public_key, digest, signature = (inputs[name] for name in _INPUTS)
        p, order, size = self.curve.p, self.curve.order, self.number_bytes
        x, y, r, s = (
            int.from_bytes(pair[start : start + size])
            for pair in (public_key[1:], signature)
            for start in (0, size)
        )
        is_well_formed = (
            public_key.startswith(_UNCOMPRESSED)
            and len(public_key) - 1 == len(signature) == 2 * size
            and max(x, y) < p
            and 0 < min(r, s) <= max(r, s) < order
        )
        r, s = r % order, s % order
        values = {"e": (self._integer_of(digest), 0), "r": (r, 0), "s": (s, 0)}
        scalars = {name: u for name, (u, _) in runner.run(VERIFY, SCALARS, values, 0).items()}
        # The signer took x modulo the order, which is a little less than p.
        wrapped_r = r + order if r + order < p else r
        values = {"x": (x % p, 0), "y": (y % p, 0), "r": (r, 0), "wrapped_r": (wrapped_r, 0)}
        outputs = runner.run(VERIFY, VERIFY, values, self.program.tasks[1].key(**scalars))
        return {"valid": is_well_formed and outputs["valid"] == (1, 0)}

    def _integer_of(self, digest: bytes) -> int:
        """Its leftmost bits, as many as the order has, modulo the order."""
        excess = max(0, 8 * len(digest) - self.curve.order.bit_length())
        return (int.from_bytes(digest) >> excess) % self.curve.order

    def _signed(self, random: Random) -> dict[str, bytes]:
        curve, size = self.curve, self.number_bytes
        secret, nonce = random.randrange(1, curve.order), random.randrange(1, curve.order)
        digest, (x, y) = random.randbytes(min(size, 64)), curve.multiple_of_generator(secret)
        r = curve.multiple_of_generator(nonce)[0] % curve.order
        s = (self._integer_of(digest) + r * secret) * pow(nonce, -1, curve.order) % curve.order
        public_key = _UNCOMPRESSED + x.to_bytes(size) + y.to_bytes(size)
        signature = r.to_bytes(size) + s.to_bytes(size)
        return {"public_key": public_key, "digest": digest, "signature": signature}
