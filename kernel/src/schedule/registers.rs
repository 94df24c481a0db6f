//! Register allocation for values whose lifetimes are intervals.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::problem::Cycle;

/// For each value, the lowest register that is free from its write to its last read. Taking the
/// intervals in order uses the fewest registers possible.
pub fn allocate(writes: &[Cycle], last_reads: &[Cycle]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..writes.len()).collect();
    order.sort_by_key(|&value| writes[value]);
    let mut registers = vec![0; writes.len()];
    let (mut held, mut free) = (BinaryHeap::new(), BinaryHeap::new());
    for value in order {
        while let Some(&Reverse((until, register))) = held.peek()
            && until < writes[value]
        {
            held.pop();
            free.push(Reverse(register));
        }
        registers[value] = free.pop().map_or(held.len(), |Reverse(register)| register);
        held.push(Reverse((last_reads[value], registers[value])));
    }
    registers
}
