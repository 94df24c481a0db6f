//! Signed, unreduced Montgomery residues in two's complement, as wide as R.
//!
//! A product is (ab + (ab·(−1/p) mod R)·p) / R. That integer does not depend on the MAC's word, nor
//! on whether p is friendly, so the unsigned multiplier of `montgomery` computes it.

use std::cell::Cell;

use crate::execute::montgomery::{Path, Scalar, Slots, limbs};
use crate::execute::plan::{Arithmetic, Kind, Operation, Slot};

/// From [−2p, 2p) into [0, p).
pub const REDUCE: Kind = Kind::Own(0);

/// The store's first places hold 0 and work in progress, and the slots come after them.
const ZERO: usize = 0;
const WORK: usize = 1;
const NEGATED: [usize; 2] = [2, 3];
const FIRST_SLOT: usize = 4;

/// `modulus` is little-endian and odd, and 2^bits must exceed four times it.
pub fn arithmetic(modulus: &[u8], bits: usize) -> Result<Box<dyn Arithmetic>, &'static str> {
    if !bits.is_multiple_of(64) || bits > 1024 {
        return Err("R has a multiple of 64 bits, and at most 1,024");
    }
    let scalar = Scalar::new(modulus, bits, bits, Path::chosen()?)?;
    let (stride, width) = (scalar.field.p.len(), bits / 64);
    Ok(Box::new(Signed { scalar, width, values: Slots::new(0, stride) }))
}

struct Signed {
    scalar: Scalar,
    /// A value is `width` limbs. Zeros fill its place up to the limbs of the multiplier.
    values: Slots,
    width: usize,
}

impl Signed {
    fn value(&self, place: usize) -> &[u64] {
        &self.values.row(place)[..self.width]
    }

    fn is_negative(&self, place: usize) -> bool {
        is_negative(self.value(place))
    }

    /// result ← left ± right, wrapping. The places may coincide.
    fn sum(&mut self, [result, left, right]: [usize; 3], subtracts: bool) {
        let stride = self.values.stride();
        let values = Cell::from_mut(self.values.words()).as_slice_of_cells();
        let value = |place: usize| &values[place * stride..][..self.width];
        // To subtract is to add the complement and 1.
        let (flip, mut carry) = (u64::from(subtracts).wrapping_neg(), subtracts);
        for ((sum, a), b) in value(result).iter().zip(value(left)).zip(value(right)) {
            let limb;
            (limb, carry) = a.get().carrying_add(b.get() ^ flip, carry);
            sum.set(limb);
        }
    }

    /// As `sum`, and tells whether the result fits.
    fn checked_sum(&mut self, places @ [result, left, right]: [usize; 3], subtracts: bool) -> bool {
        let sign = self.is_negative(left);
        let may_overflow = sign == (self.is_negative(right) != subtracts);
        self.sum(places, subtracts);
        !may_overflow | (self.is_negative(result) == sign)
    }

    /// The multiplier needs a right factor that is not negative. It reads a negative left factor as
    /// R too large, which adds the right factor to the result.
    fn multiply(&mut self, [result, left, right]: [usize; 3]) {
        let (negative, other) = match (self.is_negative(left), self.is_negative(right)) {
            (false, false) => {
                return self.scalar.multiply([result, left, right], self.values.words());
            }
            (true, false) => (left, right),
            (false, true) => (right, left),
            (true, true) => {
                self.sum([NEGATED[0], ZERO, left], true);
                self.sum([NEGATED[1], ZERO, right], true);
                return self.scalar.multiply([result, NEGATED[0], NEGATED[1]], self.values.words());
            }
        };
        self.scalar.multiply([WORK, negative, other], self.values.words());
        self.sum([result, WORK, other], true);
    }

    /// Tells whether the operand was in range.
    fn reduce(&mut self, result: usize, operand: usize) -> bool {
        self.values.copy(operand, result);
        let value = &mut self.values.row_mut(result)[..self.width];
        let p = &self.scalar.field.p[..self.width];
        for _ in 0..2 {
            if is_negative(value) {
                limbs::add(value, p);
            }
        }
        if is_negative(value) {
            return false;
        }
        if !limbs::is_below(value, p) {
            limbs::subtract(value, p);
        }
        limbs::is_below(value, p)
    }
}

impl Arithmetic for Signed {
    fn reserve(&mut self, slots: usize) {
        self.values.reserve(FIRST_SLOT + slots);
    }

    fn set(&mut self, slot: usize, value: &[u8]) -> bool {
        let negative = value.last().is_some_and(|byte| byte >> 7 == 1);
        let (fill, length) = (if negative { u8::MAX } else { 0 }, 8 * self.width);
        let mut bytes = value.to_vec();
        bytes.resize(length, fill);
        let is_whole = value.iter().skip(length).all(|&byte| byte == fill);
        let limbs = limbs::from_bytes(&bytes, self.width);
        let held = limbs.filter(|limbs| is_whole && is_negative(limbs) == negative);
        let place = &mut self.values.row_mut(FIRST_SLOT + slot)[..self.width];
        held.map(|limbs| place.copy_from_slice(&limbs)).is_some()
    }

    fn get(&self, slot: usize) -> Vec<u8> {
        limbs::to_bytes(self.value(FIRST_SLOT + slot))
    }

    fn replay(&mut self, operations: &[Operation]) -> Result<(), usize> {
        for (at, operation) in operations.iter().enumerate() {
            let places @ [result, left, right] = operation.slots().map(|slot| FIRST_SLOT + slot);
            let mut fits = true;
            match operation.kind {
                Kind::Add | Kind::Subtract => {
                    fits = self.checked_sum(places, operation.kind == Kind::Subtract);
                }
                Kind::Multiply => self.multiply(places),
                Kind::Keep(test) => {
                    let passes = test.passes(self.value(left), &self.scalar.field.p[..self.width]);
                    self.values.copy(if passes { right } else { ZERO }, result);
                }
                Kind::Own(_) => fits = self.reduce(result, left),
            }
            if !fits {
                return Err(at);
            }
        }
        Ok(())
    }

    fn commit(&mut self, results: &[(usize, Slot)]) {
        for &(register, slot) in results {
            self.values.copy(FIRST_SLOT + slot as usize, FIRST_SLOT + register);
        }
    }
}

fn is_negative(value: &[u64]) -> bool {
    value.last().is_some_and(|top| top >> 63 == 1)
}
