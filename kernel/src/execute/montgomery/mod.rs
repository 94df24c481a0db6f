//! Montgomery residues below 2p, bit for bit as a multiplier with R = 2^bits leaves them.
//!
//! A product is (ab + (ab·(−1/p) mod R)·p) / R, with no final subtraction. That integer does not
//! depend on the radix, so each path computes it on the limbs that suit its processor.

#[cfg(target_arch = "x86_64")]
mod adx;
mod batching;
mod lanes;
pub mod limbs;
mod modulus;
mod paths;
mod portable;
mod scalar;

use std::ops::Range;

use super::plan::{Arithmetic, Kind, Operation, Plan, Slot};
use lanes::Lanes;
pub use paths::Path;
pub use scalar::Scalar;

/// The residue of the inverse, fully reduced, or 0 for 0.
pub const INVERT: Kind = Kind::Own(0);

/// The left operand, unchanged.
pub const COPY: Kind = Kind::Own(1);

/// A product that is independent of the next one, and is computed together with it.
const PRODUCT_WITH_NEXT: Kind = Kind::Own(2);

/// `modulus` is little-endian and odd, and 2^bits must exceed four times it.
pub fn arithmetic(modulus: &[u8], bits: usize) -> Result<Box<dyn Arithmetic>, &'static str> {
    let path = Path::chosen()?;
    let scalar = Scalar::new(modulus, bits, 0, path)?;
    let (length, zeros) = modulus::length_and_zeros(modulus);
    let lanes = lanes::lanes(&scalar.field, length, zeros, path);
    Ok(Box::new(Residues { limbs: scalar.field.p.len(), scalar, lanes, values: Vec::new() }))
}

struct Residues {
    scalar: Scalar,
    lanes: Option<Box<dyn Lanes>>,
    /// The slots one after the other, each of `limbs` limbs.
    values: Vec<u64>,
    limbs: usize,
}

impl Residues {
    fn place(&self, slot: usize) -> Range<usize> {
        slot * self.limbs..(slot + 1) * self.limbs
    }

    fn copy(&mut self, from: usize, to: usize) {
        let (from, to) = (self.place(from), self.place(to));
        self.values.copy_within(from, to.start);
    }

    /// Carries out the batch of products that `operations` starts with, and tells its length.
    fn products(&mut self, operations: &[Operation]) -> usize {
        let last = operations.iter().position(|product| product.kind != PRODUCT_WITH_NEXT);
        // A traced run replays each product of a batch alone.
        let batch = last.map_or(operations, |last| &operations[..=last]);
        match &mut self.lanes {
            Some(lanes) if lanes.batch_sizes().contains(&batch.len()) => {
                lanes.multiply(batch, &mut self.values)
            }
            _ => {
                for product in batch {
                    self.scalar.multiply(product.slots(), &mut self.values);
                }
            }
        }
        batch.len()
    }
}

impl Arithmetic for Residues {
    fn reserve(&mut self, slots: usize) {
        self.values.resize(self.values.len().max(slots * self.limbs), 0);
    }

    fn set(&mut self, slot: usize, value: &[u8]) -> bool {
        let negative = value.last().is_some_and(|byte| byte >> 7 == 1);
        let (value, place) = (limbs::from_bytes(value, self.limbs), self.place(slot));
        let held = value.filter(|value| !negative && self.scalar.field.holds(value));
        held.map(|value| self.values[place].copy_from_slice(&value)).is_some()
    }

    fn get(&self, slot: usize) -> Vec<u8> {
        limbs::to_bytes(&self.values[self.place(slot)])
    }

    fn arrange(&self, plan: Plan, registers: usize) -> Plan {
        let Some(lanes) = &self.lanes else { return plan };
        batching::in_batches(plan, registers, *lanes.batch_sizes().end(), PRODUCT_WITH_NEXT)
    }

    fn replay(&mut self, mut operations: &[Operation]) -> Result<(), usize> {
        while let Some(operation) = operations.first() {
            let [result, left, right] = operation.slots();
            let mut done = 1;
            match operation.kind {
                Kind::Add | Kind::Subtract => done = self.scalar.sums(operations, &mut self.values),
                Kind::Multiply | PRODUCT_WITH_NEXT => done = self.products(operations),
                Kind::Keep(test) => {
                    let place = self.place(result);
                    match test.passes(&self.values[self.place(left)], &self.scalar.field.p) {
                        true => self.copy(right, result),
                        false => self.values[place].fill(0),
                    }
                }
                COPY => self.copy(left, result),
                Kind::Own(_) => {
                    let (from, to) = (self.place(left), self.place(result));
                    let inverse = self.scalar.invert(&self.values[from]);
                    self.values[to].copy_from_slice(&inverse);
                }
            }
            operations = &operations[done..];
        }
        Ok(())
    }

    fn commit(&mut self, results: &[(usize, Slot)]) {
        for &(register, slot) in results {
            self.copy(slot as usize, register);
        }
    }
}
