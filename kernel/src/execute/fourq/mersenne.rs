//! Arithmetic modulo p = 2^127 − 1 on values from 0 to p, reduced as the FourQ core reduces them.

use crate::execute::plan::{Arithmetic, Kind, Operation, Slot};

const BITS: u32 = 127;
const MODULUS: u128 = (1 << BITS) - 1;

/// The value in each slot.
#[derive(Default)]
pub struct Values(Vec<u128>);

fn add(left: u128, right: u128) -> u128 {
    let sum = left + right;
    (sum & MODULUS) + (sum >> BITS)
}

fn subtract(left: u128, right: u128) -> u128 {
    let difference = left.wrapping_sub(right);
    (difference & MODULUS) - (difference >> BITS)
}

fn multiply(left: u128, right: u128) -> u128 {
    let (low, high) = left.carrying_mul(right, 0);
    add(low & MODULUS, high << 1 | low >> BITS)
}

impl Arithmetic for Values {
    fn reserve(&mut self, slots: usize) {
        self.0.resize(slots.max(self.0.len()), 0);
    }

    fn set(&mut self, slot: usize, value: &[u8]) -> bool {
        let mut bytes = [0; size_of::<u128>()];
        if value.len() > bytes.len() || value.last().is_some_and(|&top| top.cast_signed() < 0) {
            return false;
        }
        bytes[..value.len()].copy_from_slice(value);
        self.0[slot] = u128::from_le_bytes(bytes);
        true
    }

    fn get(&self, slot: usize) -> Vec<u8> {
        self.0[slot].to_le_bytes().to_vec()
    }

    fn replay(&mut self, operations: &[Operation]) -> Result<(), usize> {
        for operation in operations {
            let (left, right) = (self.0[operation.left as usize], self.0[operation.right as usize]);
            self.0[operation.result as usize] = match operation.kind {
                Kind::Add => add(left, right),
                Kind::Subtract => subtract(left, right),
                Kind::Multiply => multiply(left, right),
                Kind::Keep(_) | Kind::Own(_) => {
                    unreachable!("the decoder makes no other operation")
                }
            };
        }
        Ok(())
    }

    fn commit(&mut self, results: &[(usize, Slot)]) {
        for &(register, slot) in results {
            self.0[register] = self.0[slot as usize];
        }
    }
}
