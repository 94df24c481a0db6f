//! Signed, unreduced Montgomery residues in two's complement, as wide as R.
//!
//! A product is (ab + (ab·(−1/p) mod R)·p) / R. That integer does not depend on the MAC's word, nor
//! on whether p is friendly, so it is computed on 64-bit limbs.

use crate::execute::plan::{Arithmetic, Kind, Operation, Slot};

/// From [−2p, 2p) into [0, p).
pub const REDUCE: Kind = Kind::Own(0);

/// `modulus` is little-endian and odd, and 2^bits must exceed four times it.
pub fn arithmetic(modulus: &[u8], bits: usize) -> Result<Box<dyn Arithmetic>, &'static str> {
    macro_rules! one_of {
        ($($limbs:literal)*) => {$(
            if bits == 64 * $limbs {
                let p = limbs::<$limbs>(modulus).ok_or("the modulus is too large for R")?;
                let newton = |x: u64, _| x.wrapping_mul(2u64.wrapping_add(p[0].wrapping_mul(x)));
                let field = Modulus { p, inverse: (0..6).fold(1, newton) };
                return Ok(Box::new(Signed { field, values: Vec::new() }));
            }
        )*};
    }
    one_of!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 15 16);
    Err("R has a multiple of 64 bits, and at most 1,024")
}

struct Signed<const N: usize> {
    field: Modulus<N>,
    values: Vec<[u64; N]>,
}

struct Modulus<const N: usize> {
    p: [u64; N],
    /// −1/p modulo 2^64
    inverse: u64,
}

impl<const N: usize> Modulus<N> {
    /// Read as unsigned, a negative factor is R too large, which adds the other factor to the
    /// result. The true result always fits, so the correction can wrap.
    #[inline(never)]
    fn multiply(&self, a: &[u64; N], b: &[u64; N]) -> [u64; N] {
        let (mut sum, mut top) = ([0; N], false);
        for digit in a {
            let (low, mut carry) = digit.carrying_mul_add(b[0], sum[0], 0);
            for at in 1..N {
                (sum[at - 1], carry) = digit.carrying_mul_add(b[at], sum[at], carry);
            }
            let (quotient, high) = (low.wrapping_mul(self.inverse), carry);
            carry = quotient.carrying_mul(self.p[0], low).1;
            for at in 1..N {
                (sum[at - 1], carry) = quotient.carrying_mul_add(self.p[at], sum[at - 1], carry);
            }
            (sum[N - 1], top) = high.carrying_add(carry, top);
        }
        subtract(&subtract(&sum, &if_negative(a, b)), &if_negative(b, a))
    }

    fn reduce(&self, a: &[u64; N]) -> Option<[u64; N]> {
        let raised = (0..2).fold(*a, |value, _| add(&value, &if_negative(&value, &self.p)));
        let lowered = subtract(&raised, &self.p);
        let value = if is_negative(&lowered) { raised } else { lowered };
        (!is_negative(&raised) && is_negative(&subtract(&value, &self.p))).then_some(value)
    }
}

impl<const N: usize> Arithmetic for Signed<N> {
    fn reserve(&mut self, slots: usize) {
        self.values.resize(slots.max(self.values.len()), [0; N]);
    }

    fn set(&mut self, slot: usize, value: &[u8]) -> bool {
        limbs(value).map(|value| self.values[slot] = value).is_some()
    }

    fn get(&self, slot: usize) -> Vec<u8> {
        self.values[slot].map(u64::to_le_bytes).as_flattened().to_vec()
    }

    fn replay(&mut self, operations: &[Operation]) -> Result<(), usize> {
        let (field, values) = (&self.field, &mut self.values[..]);
        for (at, operation) in operations.iter().enumerate() {
            let (a, b) = (&values[operation.left as usize], &values[operation.right as usize]);
            let alike = is_negative(a) == is_negative(b);
            let keeps_sign = |value: &[u64; N]| is_negative(value) == is_negative(a);
            let result = match operation.kind {
                Kind::Add => Some(add(a, b)).filter(|sum| !alike || keeps_sign(sum)),
                Kind::Subtract => Some(subtract(a, b)).filter(|rest| alike || keeps_sign(rest)),
                Kind::Multiply => Some(field.multiply(a, b)),
                Kind::Keep(test) => Some(test.keep(a, b, &field.p)),
                Kind::Own(_) => field.reduce(a),
            };
            values[operation.result as usize] = result.ok_or(at)?;
        }
        Ok(())
    }

    fn commit(&mut self, results: &[(usize, Slot)]) {
        for &(register, slot) in results {
            self.values[register] = self.values[slot as usize];
        }
    }
}

/// A little-endian number in two's complement, if it fits.
fn limbs<const N: usize>(bytes: &[u8]) -> Option<[u64; N]> {
    let negative = bytes.last().is_some_and(|byte| byte >> 7 == 1);
    let fill = if negative { u8::MAX } else { 0 };
    let byte = |at: usize| bytes.get(at).copied().unwrap_or(fill);
    let limb = |limb: usize| u64::from_le_bytes(std::array::from_fn(|at| byte(8 * limb + at)));
    let value = std::array::from_fn(limb);
    let fits = bytes.iter().skip(8 * N).all(|&byte| byte == fill);
    (fits && is_negative(&value) == negative).then_some(value)
}

#[inline(always)]
fn is_negative<const N: usize>(value: &[u64; N]) -> bool {
    value[N - 1] >> 63 == 1
}

/// `value` if `tested` is negative, and otherwise zero.
#[inline(always)]
fn if_negative<const N: usize>(tested: &[u64; N], value: &[u64; N]) -> [u64; N] {
    let mask = u64::from(is_negative(tested)).wrapping_neg();
    value.map(|limb| limb & mask)
}

#[inline(always)]
fn add<const N: usize>(a: &[u64; N], b: &[u64; N]) -> [u64; N] {
    let (mut sum, mut carry) = ([0; N], false);
    for at in 0..N {
        (sum[at], carry) = a[at].carrying_add(b[at], carry);
    }
    sum
}

#[inline(always)]
fn subtract<const N: usize>(a: &[u64; N], b: &[u64; N]) -> [u64; N] {
    let (mut difference, mut borrow) = ([0; N], false);
    for at in 0..N {
        (difference[at], borrow) = a[at].borrowing_sub(b[at], borrow);
    }
    difference
}
