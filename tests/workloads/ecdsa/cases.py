"""Inputs for ECDSA, and the verdict of the library `cryptography` on them."""

from functools import partial
from random import Random

from cryptography.exceptions import InvalidSignature
from cryptography.hazmat.primitives import hashes
from cryptography.hazmat.primitives.asymmetric import ec, utils
from gmpy2 import invert, mpz

import isosim
from isosim.algorithms.curves.nist import NistCurve, nist_curves
from isosim.workloads.ecdsa.workload import EcdsaVerification

CURVES = nist_curves()
WINDOW_BITS = 4
"""The default, for which the exceptional cases are made."""
TOY = NistCurve("toy", p=251, b=26, order=223, x=10, y=182)
"""So small that exceptional additions, and an x beyond the order, are common."""


class ToyKeys(isosim.WorkloadKeys):
    window_bits: int = 3
    problem = property(lambda self: "ECDSA on a toy curve")

    def workload(self):
        return EcdsaVerification(TOY, self.window_bits)


def add(curve, first, second):
    """In affine coordinates. None is the point at infinity."""
    if not (first and second):
        return first or second
    (x, y), (u, v), p = first, second, mpz(curve.p)
    if x == u and (y + v) % p == 0:
        return None
    slope = (3 * x * x - 3) * invert(2 * y, p) if x == u else (v - y) * invert(u - x, p)
    new_x = (slope * slope - x - u) % p
    return int(new_x), int((slope * (x - new_x) - y) % p)


def times(curve, scalar, point=None):
    total, point = None, point or (curve.x, curve.y)
    for bit in f"{scalar % curve.order:b}":
        total = add(curve, total, total)
        total = add(curve, total, point) if bit == "1" else total
    return total


def size(curve):
    return -(-curve.p.bit_length() // 8)


def encode(curve, key, e, r, s):
    """The digest is as long as a coordinate, and e is its leftmost bits."""
    length = size(curve)
    return {
        "public_key": b"\x04" + key[0].to_bytes(length) + key[1].to_bytes(length),
        "digest": (e << 8 * length - curve.order.bit_length()).to_bytes(length),
        "signature": r.to_bytes(length) + s.to_bytes(length),
    }


def _library_curve(curve):
    return getattr(ec, f"SECP{curve.name[2:]}R1")()


def _prehashed(digest, **options):
    return ec.ECDSA(utils.Prehashed(hashes.SHAKE256(len(digest))), **options)


def verdict(curve, public_key, digest, signature):
    """The library's. It also reads compressed and hybrid keys, which the workload rejects."""
    if public_key[:1] != b"\x04" or len(signature) != 2 * size(curve):
        return False
    r, s = int.from_bytes(signature[: size(curve)]), int.from_bytes(signature[size(curve) :])
    digest = digest or b"\0"  # The same integer, in a length that the library takes.
    try:
        key = ec.EllipticCurvePublicKey.from_encoded_point(_library_curve(curve), public_key)
        key.verify(utils.encode_dss_signature(r, s), digest, _prehashed(digest))
    except (InvalidSignature, ValueError):
        return False
    return True


def seeded(curve, seed):
    """The library signs a digest. For an odd seed, one bit of one input is then changed."""
    random = Random(seed)
    private = ec.derive_private_key(random.randrange(1, curve.order), _library_curve(curve))
    algorithm = random.choice([hashes.SHA224, hashes.SHA256, hashes.SHA384, hashes.SHA512])()
    digest = random.randbytes(algorithm.digest_size)
    scheme = ec.ECDSA(utils.Prehashed(algorithm), deterministic_signing=True)
    r, s = utils.decode_dss_signature(private.sign(digest, scheme))
    numbers = private.public_key().public_numbers()
    inputs = encode(curve, (numbers.x, numbers.y), 0, r, s) | {"digest": digest}
    if seed % 2:
        name = random.choice(list(inputs))
        length = len(inputs[name])
        changed = int.from_bytes(inputs[name]) ^ 1 << random.randrange(8 * length)
        inputs[name] = changed.to_bytes(length)
    return inputs


def with_scalars(curve, key, u1, u2):
    """The (key, e, r, s) whose sum is [u1]G + [u2]key. It is valid unless that is infinite."""
    total = add(curve, times(curve, u1), times(curve, u2, key))
    r = total[0] % curve.order if total else curve.x
    s = r * pow(u2, -1, curve.order) % curve.order
    return key, u1 * s % curve.order, r, s


def point_from(curve, x):
    """The first point with this x or a larger one."""
    while True:
        try:
            encoded = b"\x02" + x.to_bytes(size(curve))
            key = ec.EllipticCurvePublicKey.from_encoded_point(_library_curve(curve), encoded)
            return x, key.public_numbers().y
        except ValueError:
            x += 1


def with_sum(curve, total, e, r, s):
    """The (key, e, r, s) whose sum is the point `total`."""
    u2_inverse = s * pow(r, -1, curve.order)
    rest = add(curve, total, times(curve, -e * pow(s, -1, curve.order)))
    return times(curve, u2_inverse, rest), e, r, s


def window_part(curve, u, lowest, highest=None):
    """What the recoded digits of u, from `lowest` to below `highest`, stand for."""
    n = curve.order
    windows = -(-n.bit_length() // WINDOW_BITS)
    recoded = (u + 2 ** (windows * WINDOW_BITS) - 1) * pow(2, -1, n) % n
    span = 2 ** (((highest or windows) - lowest) * WINDOW_BITS)
    return 2 * ((recoded >> lowest * WINDOW_BITS) % span) - (span - 1)


def forged_off_curve(curve, key, u1=3, u2=5):
    """The (key, e, r, s) that the core's own chain of additions would accept, as none sees b."""
    total = None
    for at in reversed(range(-(-curve.order.bit_length() // WINDOW_BITS))):
        total = times(curve, 2**WINDOW_BITS, total) if total else None
        for u, point in ((u2, key), (u1, None)):
            digit = window_part(curve, u, at, at + 1)
            x, y = times(curve, abs(digit), point)
            total = add(curve, total, (x, y if digit > 0 else -y % curve.p))
    r = total[0] % curve.order
    s = r * pow(u2, -1, curve.order) % curve.order
    return key, u1 * s % curve.order, r, s


def exceptional(curve):
    """Valid signatures in which one addition meets the same point, or its negative."""
    n, random, width = curve.order, Random(0), WINDOW_BITS
    u1, u2, windows = random.randrange(n), random.randrange(n), -(-n.bit_length() // width)
    part = partial(window_part, curve)
    cases = {}
    for name, sign in (("doubling", 1), ("infinity", -1)):
        for at in (windows - 1, windows // 2, 1):
            earlier = part(u1, at + 1) << width
            secret = (sign * part(u1, at, at + 1) - earlier) * pow(part(u2, at), -1, n)
            cases[f"{name} at G's window {at}"] = secret
        earlier_g, earlier_q = (part(u, 3) << width for u in (u1, u2))
        cases[f"{name} at Q's window 2"] = earlier_g * pow(sign * part(u2, 2, 3) - earlier_q, -1, n)
    return {
        name: encode(curve, *with_scalars(curve, times(curve, secret), u1, u2))
        for name, secret in cases.items()
    }


def edges(curve):
    """The inputs that are to be accepted, and those that are to be rejected, each by its name."""
    p, n, generator, length = curve.p, curve.order, (curve.x, curve.y), size(curve)
    small, high = point_from(curve, 1), point_from(curve, n + 1)
    key, e, r, s = with_sum(curve, small, 5, small[0], 7)
    _, low_e, low_r, low_s = with_scalars(curve, small, 11, 13)
    _, zero_e, zero_r, zero_s = with_scalars(curve, key, 0, 13)
    accepted = {
        "small r and s": (key, e, r, s),
        "s negated": (key, e, r, n - s),
        "s of n - 1": with_sum(curve, small, 5, small[0], n - 1),
        "x beyond the order": with_sum(curve, high, 5, high[0] - n, 7),
        "a key with a small x": (small, low_e, low_r, low_s),
        "a digest of zero": (key, zero_e, zero_r, zero_s),
        "a digest of the order": (key, n, zero_r, zero_s),
        "a digest beyond the order": (key, e + n, r, s),
        "the generator as the key": with_scalars(curve, generator, 3, 3),
        **{f"u1 = {u}": with_scalars(curve, key, u, 1) for u in (1, n - 1)},
    }
    rejected = {
        **{f"r = {bad:#x}": (key, e, bad, s) for bad in (0, n, r + n, 256**length - 1)},
        **{f"s = {bad:#x}": (key, e, r, bad) for bad in (0, n, s + n, 256**length - 1)},
        "r and s of zero": (key, 0, 0, 0),
        "r unreduced": with_sum(curve, high, 5, high[0], 7),
        "r + n wraps round p": with_sum(curve, small, 5, small[0] + p - n, 7),
        "a sum at infinity": with_scalars(curve, times(curve, 5), n - 15, 3),
        "a key with x beyond p": ((small[0] + p, small[1]), low_e, low_r, low_s),
        "a key of zeros": ((0, 0), e, r, s),
        "a key on another curve": forged_off_curve(curve, (small[0], small[1] + 1)),
    }
    if key[1] + p < 256**length:
        rejected["a key with y beyond p"] = (key[0], key[1] + p), e, r, s
    accepted, rejected = (
        {name: encode(curve, *numbers) for name, numbers in cases.items()}
        for cases in (accepted, rejected)
    )
    good, zero = accepted["small r and s"], accepted["a digest of zero"]
    accepted |= {
        "a long digest": good | {"digest": good["digest"] + b"\xff" * 40},
        "a short digest": good | {"digest": b"\x05"},
        "an empty digest": zero | {"digest": b""},
    }
    rejected |= {
        "a shifted digest": good | {"digest": b"\0" + good["digest"]},
        "the key at infinity": good | {"public_key": b"\0"},
        "a hybrid key": good | {"public_key": b"\x06" + good["public_key"][1:]},
        **{
            f"a long {name}": good | {name: good[name] + b"\0"} for name in good if name != "digest"
        },
        **{f"no {name}": good | {name: b""} for name in good},
    }
    return accepted, rejected
