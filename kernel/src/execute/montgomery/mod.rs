//! Montgomery residues below 2p, bit for bit as a multiplier with R = 2^bits leaves them.
//!
//! A product is (ab + (ab·(−1/p) mod R)·p) / R, with no final subtraction. That integer does not
//! depend on the radix, so each path computes it on the limbs that suit its processor.

#[cfg(target_arch = "x86_64")]
mod adx;
mod batching;
#[cfg(target_arch = "x86_64")]
mod ifma;
mod limbs;
mod modulus;
mod paths;

use super::plan::{Arithmetic, Kind, Operation, Plan, Slot};
use modulus::Modulus;
use paths::Instructions;
pub use paths::Path;

/// The residue of the inverse, fully reduced, or 0 for 0.
pub const INVERT: Kind = Kind::Own(0);

/// The left operand, unchanged.
pub const COPY: Kind = Kind::Own(1);

/// A product that is independent of the next one, and is computed together with it.
const PRODUCT_WITH_NEXT: Kind = Kind::Own(2);

/// `modulus` is little-endian and odd, and 2^bits must exceed four times it.
pub fn arithmetic(modulus: &[u8], bits: usize) -> Result<Box<dyn Arithmetic>, &'static str> {
    let path = Path::chosen()?;
    macro_rules! smallest_of {
        ($($limbs:literal)*) => {$(
            if bits <= 64 * $limbs {
                // SIDH primes have p ≡ −1 modulo about half of their limbs.
                const ZEROS: usize = ($limbs - 1) / 2;
                const NARROW: usize = usize::div_ceil(64 * $limbs, 52);
                let p = limbs::from_bytes(modulus).ok_or("the modulus is too large for R")?;
                return Ok(match p[..ZEROS].iter().all(|&limb| limb == u64::MAX) {
                    true => Residues::<$limbs, ZEROS, NARROW>::boxed(p, bits, path),
                    false => Residues::<$limbs, 0, NARROW>::boxed(p, bits, path),
                });
            }
        )*};
    }
    smallest_of!(1 2 3 4 5 6 7 8 9 10 11 12 13 14 16 20 24 28 32 40 49 57 66);
    Err("R has at most 4,224 bits")
}

/// A value is `N` limbs of 64 bits, or `NARROW` of 52.
struct Residues<const N: usize, const ZEROS: usize, const NARROW: usize> {
    field: Modulus<N, ZEROS>,
    instructions: Instructions<N, ZEROS, NARROW>,
    values: Vec<[u64; N]>,
}

impl<const N: usize, const ZEROS: usize, const NARROW: usize> Residues<N, ZEROS, NARROW> {
    fn boxed(p: [u64; N], bits: usize, path: Path) -> Box<dyn Arithmetic> {
        let field = Modulus::new(p, bits);
        Box::new(Self { instructions: Instructions::new(&field, path), field, values: Vec::new() })
    }
}

impl<const N: usize, const ZEROS: usize, const NARROW: usize> Arithmetic
    for Residues<N, ZEROS, NARROW>
{
    fn reserve(&mut self, slots: usize) {
        self.values.resize(slots.max(self.values.len()), [0; N]);
    }

    fn set(&mut self, slot: usize, value: &[u8]) -> bool {
        let negative = value.last().is_some_and(|byte| byte >> 7 == 1);
        let held = limbs::from_bytes(value).filter(|value| !negative && self.field.holds(value));
        held.map(|value| self.values[slot] = value).is_some()
    }

    fn get(&self, slot: usize) -> Vec<u8> {
        self.values[slot].map(u64::to_le_bytes).as_flattened().to_vec()
    }

    fn arrange(&self, plan: Plan, registers: usize) -> Plan {
        match self.instructions.lanes() {
            1 => plan,
            lanes => batching::in_batches(plan, registers, lanes, PRODUCT_WITH_NEXT),
        }
    }

    fn replay(&mut self, mut operations: &[Operation]) -> Result<(), usize> {
        let (field, values) = (&self.field, &mut self.values[..]);
        while let [operation, rest @ ..] = operations {
            let [result, left, right] = operation.slots();
            match operation.kind {
                Kind::Add => self.instructions.sum::<false>(field, operation, values),
                Kind::Subtract => self.instructions.sum::<true>(field, operation, values),
                PRODUCT_WITH_NEXT if !rest.is_empty() => {
                    let more = rest.iter().take_while(|next| next.kind == PRODUCT_WITH_NEXT);
                    let batch;
                    (batch, operations) = operations.split_at(more.count() + 2);
                    self.instructions.multiply_together(field, batch, values);
                    continue;
                }
                Kind::Multiply | PRODUCT_WITH_NEXT => {
                    self.instructions.multiply(field, operation, values)
                }
                Kind::Keep(test) => {
                    values[result] = test.keep(&values[left], &values[right], &field.p)
                }
                COPY => values[result] = values[left],
                Kind::Own(_) => values[result] = field.invert(&values[left]),
            }
            operations = rest;
        }
        Ok(())
    }

    fn commit(&mut self, results: &[(usize, Slot)]) {
        for &(register, slot) in results {
            self.values[register] = self.values[slot as usize];
        }
    }
}
