//! Montgomery residues below 2p, bit for bit as a multiplier with R = 2^bits leaves them.
//!
//! A product is (ab + (ab·(−1/p) mod R)·p) / R, with no final subtraction. That integer does not
//! depend on the radix, so it is computed on 64-bit limbs with `a` shifted up to match their R.

use super::plan::{Arithmetic, Kind, Operation, Slot};

/// The residue of the inverse, fully reduced, or 0 for 0.
pub const INVERT: Kind = Kind::Own(0);

/// The left operand, unchanged.
pub const COPY: Kind = Kind::Own(1);

/// `modulus` is little-endian and odd, and 2^bits must exceed four times it.
pub fn arithmetic(modulus: &[u8], bits: usize) -> Result<Box<dyn Arithmetic>, &'static str> {
    macro_rules! smallest_of {
        ($($limbs:literal)*) => {$(
            if bits <= 64 * $limbs {
                // SIDH primes have p ≡ −1 modulo about half of their limbs.
                const ZEROS: usize = ($limbs - 1) / 2;
                let p = limbs::<$limbs>(modulus).ok_or("the modulus is too large for R")?;
                return Ok(match p[..ZEROS].iter().all(|&limb| limb == u64::MAX) {
                    true => Box::new(Residues::<$limbs, ZEROS>::new(p, bits)),
                    false => Box::new(Residues::<$limbs, 0>::new(p, bits)),
                });
            }
        )*};
    }
    smallest_of!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 16 20 24 28 32 40 49 57 66);
    Err("R has at most 4,224 bits")
}

/// `N` limbs to a value. The low `ZEROS` limbs of p + 1 are zero, and are skipped.
struct Residues<const N: usize, const ZEROS: usize> {
    field: Modulus<N, ZEROS>,
    values: Vec<[u64; N]>,
}

struct Modulus<const N: usize, const ZEROS: usize> {
    /// p + 1 if `ZEROS` is not 0, and p otherwise.
    reducer: [u64; N],
    p: [u64; N],
    twice: [u64; N],
    /// −1/p modulo 2^64
    inverse: u64,
    /// 64·N − bits
    shift: usize,
}

impl<const N: usize, const ZEROS: usize> Residues<N, ZEROS> {
    fn new(p: [u64; N], bits: usize) -> Self {
        let newton = |x: u64, _| x.wrapping_mul(2u64.wrapping_add(p[0].wrapping_mul(x)));
        let mut increment = [0; N];
        increment[0] = u64::from(ZEROS > 0);
        let field = Modulus {
            reducer: add(&p, &increment),
            p,
            twice: add(&p, &p),
            inverse: (0..6).fold(1, newton),
            shift: 64 * N - bits,
        };
        Self { field, values: Vec::new() }
    }
}

impl<const N: usize, const ZEROS: usize> Modulus<N, ZEROS> {
    #[inline(always)]
    fn add(&self, a: &[u64; N], b: &[u64; N]) -> [u64; N] {
        self.subtract(&add(a, b), &self.twice)
    }

    #[inline(always)]
    fn subtract(&self, a: &[u64; N], b: &[u64; N]) -> [u64; N] {
        let (difference, borrow) = subtract(a, b);
        let mask = u64::from(borrow).wrapping_neg();
        add(&difference, &self.twice.map(|limb| limb & mask))
    }

    #[inline(never)]
    fn invert(&self, a: &[u64; N]) -> [u64; N] {
        let mut two = [0; N];
        two[0] = 2;
        let (exponent, _) = subtract(&self.p, &two);
        let bits = (0..64 * N).rev().map(|at| exponent[at / 64] >> (at % 64) & 1 == 1);
        let power = bits.skip_while(|bit| !bit).skip(1).fold(*a, |power, bit| {
            let square = self.multiply(&power, &power);
            if bit { self.multiply(&square, a) } else { square }
        });
        match subtract(&power, &self.p) {
            (reduced, false) => reduced,
            _ => power,
        }
    }

    #[inline(never)]
    fn multiply(&self, a: &[u64; N], b: &[u64; N]) -> [u64; N] {
        let a = if self.shift == 0 { *a } else { shift_up(a, self.shift) };
        let mut sum = [0; N];
        for digit in a {
            let (low, mut carry) = digit.carrying_mul_add(b[0], sum[0], 0);
            for at in 1..N {
                (sum[at - 1], carry) = digit.carrying_mul_add(b[at], sum[at], carry);
            }
            sum[N - 1] = carry;
            // With p ≡ −1, adding low·p cancels the low limb and adds low·(p + 1) above it.
            let quotient = if ZEROS == 0 { low.wrapping_mul(self.inverse) } else { low };
            carry = if ZEROS == 0 { quotient.carrying_mul(self.reducer[0], low).1 } else { 0 };
            for at in ZEROS.max(1)..N {
                (sum[at - 1], carry) =
                    quotient.carrying_mul_add(self.reducer[at], sum[at - 1], carry);
            }
            sum[N - 1] += carry;
        }
        sum
    }
}

impl<const N: usize, const ZEROS: usize> Arithmetic for Residues<N, ZEROS> {
    fn reserve(&mut self, slots: usize) {
        self.values.resize(slots.max(self.values.len()), [0; N]);
    }

    fn set(&mut self, slot: usize, value: &[u8]) -> bool {
        let negative = value.last().is_some_and(|byte| byte >> 7 == 1);
        let held = limbs(value).filter(|value| !negative && subtract(value, &self.field.twice).1);
        held.map(|value| self.values[slot] = value).is_some()
    }

    fn get(&self, slot: usize) -> Vec<u8> {
        self.values[slot].map(u64::to_le_bytes).as_flattened().to_vec()
    }

    fn replay(&mut self, operations: &[Operation]) -> Result<(), usize> {
        let (field, values) = (&self.field, &mut self.values[..]);
        for operation in operations {
            let (a, b) = (&values[operation.left as usize], &values[operation.right as usize]);
            values[operation.result as usize] = match operation.kind {
                Kind::Add => field.add(a, b),
                Kind::Subtract => field.subtract(a, b),
                Kind::Multiply => field.multiply(a, b),
                COPY => *a,
                Kind::Own(_) => field.invert(a),
            };
        }
        Ok(())
    }

    fn commit(&mut self, results: &[(usize, Slot)]) {
        for &(register, slot) in results {
            self.values[register] = self.values[slot as usize];
        }
    }
}

fn limbs<const N: usize>(bytes: &[u8]) -> Option<[u64; N]> {
    let mut limbs = [0; N];
    for (at, &byte) in bytes.iter().enumerate().filter(|&(_, &byte)| byte != 0) {
        *limbs.get_mut(at / 8)? |= u64::from(byte) << (at % 8 * 8);
    }
    Some(limbs)
}

/// The sum modulo 2^(64·N).
#[inline(always)]
fn add<const N: usize>(a: &[u64; N], b: &[u64; N]) -> [u64; N] {
    let (mut sum, mut carry) = ([0; N], false);
    for at in 0..N {
        (sum[at], carry) = a[at].carrying_add(b[at], carry);
    }
    sum
}

/// The difference modulo 2^(64·N), and whether it is negative.
#[inline(always)]
fn subtract<const N: usize>(a: &[u64; N], b: &[u64; N]) -> ([u64; N], bool) {
    let (mut difference, mut borrow) = ([0; N], false);
    for at in 0..N {
        (difference[at], borrow) = a[at].borrowing_sub(b[at], borrow);
    }
    (difference, borrow)
}

#[inline(always)]
fn shift_up<const N: usize>(value: &[u64; N], bits: usize) -> [u64; N] {
    let (mut shifted, mut below) = ([0; N], 0);
    for (target, &limb) in shifted[bits / 64..].iter_mut().zip(value) {
        *target = ((u128::from(limb) << 64 | u128::from(below)) << (bits % 64) >> 64) as u64;
        below = limb;
    }
    shifted
}
