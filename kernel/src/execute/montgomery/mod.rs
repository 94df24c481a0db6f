//! Montgomery residues below 2p, bit for bit as a multiplier with R = 2^bits leaves them.
//!
//! A product is (ab + (ab·(−1/p) mod R)·p) / R, with no final subtraction. That integer does not
//! depend on the radix, so each path computes it on the limbs that suit its processor.

#[cfg(target_arch = "x86_64")]
mod adx;
mod batching;
pub mod guarded;
mod lanes;
pub mod limbs;
mod modulus;
mod paths;
mod portable;
mod scalar;
mod slots;
mod wide;

use super::plan::{Arithmetic, Kind, Operation, Plan, Slot};
use lanes::{Narrow, Unit};
pub use paths::Path;
pub use scalar::Scalar;
pub use slots::Slots;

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
    let unit = lanes::unit(&scalar.field, length, zeros, path);
    let words = scalar.field.p.len();
    let stride = narrow(&unit).map_or(words, |narrow| narrow.stride);
    let (values, unpacked) = (Slots::new(0, stride), Slots::new(3, words));
    Ok(Box::new(Residues { scalar, unit, values, unpacked }))
}

/// The form of the values, unless they are 64-bit words.
fn narrow(unit: &Option<Unit>) -> Option<&Narrow> {
    Some(&unit.as_ref()?.narrow)
}

struct Residues {
    scalar: Scalar,
    unit: Option<Unit>,
    values: Slots,
    /// Three slots of 64-bit words, for an operation that cannot be done on narrow values.
    unpacked: Slots,
}

impl Residues {
    /// Carries out the batch of products that `operations` starts with, and tells its length.
    fn batch(&mut self, operations: &[Operation]) -> usize {
        let last = operations.iter().position(|product| product.kind != PRODUCT_WITH_NEXT);
        // A traced run replays each product of a batch alone.
        let batch = last.map_or(operations, |last| &operations[..=last]);
        match &mut self.unit {
            Some(unit) if unit.batch_sizes.contains(&batch.len()) => {
                (unit.multiply)(batch, &mut self.values)
            }
            _ => self.one_by_one(batch),
        }
        batch.len()
    }

    /// Carries out operations of any kind, without the vector unit.
    #[inline(never)]
    fn one_by_one(&mut self, operations: &[Operation]) {
        let Self { scalar, unit, values, unpacked } = self;
        let Some(narrow) = narrow(unit) else {
            return operations.iter().for_each(|operation| on_words(scalar, operation, values));
        };
        // The last result is still unpacked, in slot 0. A chain of products reads it again.
        let mut last = None;
        for operation in operations {
            let mut fetch = |slot: Slot, spare: Slot| {
                if Some(slot) == last {
                    return 0;
                }
                narrow.unpack(values.row(slot as usize), unpacked.row_mut(spare as usize));
                spare
            };
            let left = fetch(operation.left, 1);
            let is_square = operation.right == operation.left;
            let right = if is_square { left } else { fetch(operation.right, 2) };
            on_words(scalar, &Operation { result: 0, left, right, ..*operation }, unpacked);
            narrow.pack(unpacked.row(0), values.row_mut(operation.result as usize));
            last = Some(operation.result);
        }
    }
}

/// Carries out one operation on slots of 64-bit words.
fn on_words(scalar: &mut Scalar, operation: &Operation, values: &mut Slots) {
    let [result, left, right] = operation.slots();
    match operation.kind {
        Kind::Add | Kind::Subtract => _ = scalar.run(&[*operation], values),
        Kind::Multiply | PRODUCT_WITH_NEXT => scalar.multiply(operation.slots(), values.words()),
        Kind::Keep(test) => match test.passes(values.row(left), &scalar.field.p) {
            true => values.copy(right, result),
            false => values.row_mut(result).fill(0),
        },
        COPY => values.copy(left, result),
        Kind::Own(_) => {
            let inverse = scalar.invert(values.row(left));
            values.row_mut(result).copy_from_slice(&inverse);
        }
    }
}

impl Arithmetic for Residues {
    fn reserve(&mut self, slots: usize) {
        self.values.reserve(slots);
    }

    fn set(&mut self, slot: usize, value: &[u8]) -> bool {
        let Some(words) = limbs::from_signed_bytes_below(value, self.scalar.field.twice()) else {
            return false;
        };
        match narrow(&self.unit) {
            Some(narrow) => narrow.pack(&words, self.values.row_mut(slot)),
            None => self.values.row_mut(slot).copy_from_slice(&words),
        }
        true
    }

    fn get(&self, slot: usize) -> Vec<u8> {
        let value = self.values.row(slot);
        let Some(narrow) = narrow(&self.unit) else { return limbs::to_bytes(value) };
        let mut words = vec![0; self.scalar.field.p.len()];
        narrow.unpack(value, &mut words);
        limbs::to_bytes(&words)
    }

    fn arrange(&self, plan: Plan, registers: usize) -> Plan {
        let Some(unit) = &self.unit else { return plan };
        batching::in_batches(plan, registers, *unit.batch_sizes.end(), PRODUCT_WITH_NEXT)
    }

    fn replay(&mut self, mut operations: &[Operation]) -> Result<(), usize> {
        while let Some(operation) = operations.first() {
            let mut done = match (operation.kind, narrow(&self.unit)) {
                (PRODUCT_WITH_NEXT, _) => self.batch(operations),
                (_, Some(narrow)) => narrow.sums(operations, &mut self.values),
                (_, None) => self.scalar.run(operations, &mut self.values),
            };
            if done == 0 {
                // Products that follow it are in no batch either.
                let products =
                    operations[1..].iter().take_while(|next| next.kind == Kind::Multiply);
                done = 1 + products.count();
                self.one_by_one(&operations[..done]);
            }
            operations = &operations[done..];
        }
        Ok(())
    }

    fn commit(&mut self, results: &[(usize, Slot)]) {
        for &(register, slot) in results {
            self.values.copy(slot as usize, register);
        }
    }
}
