//! The resources that are free in each cycle.

use super::problem::{Cycle, Timing};

/// A count of the units in use, which unlike a `Board` can also release an operation.
pub struct Timeline<'a> {
    capacities: &'a [u8],
    /// By cycle, then by resource.
    held: Vec<u8>,
}

impl<'a> Timeline<'a> {
    /// A timeline on which everything is free.
    pub fn new(capacities: &'a [u8]) -> Self {
        Self { capacities, held: Vec::new() }
    }

    /// Whether an operation that issues in `cycle` finds free all that it holds.
    pub fn admits(&self, timing: &Timing, cycle: Cycle) -> bool {
        timing.holds.iter().all(|&(resource, offset)| {
            let held = self.held.get(self.position(resource, cycle + offset));
            held.is_none_or(|&held| held < self.capacities[resource])
        })
    }

    /// Books an operation, which `admits` must have allowed.
    pub fn reserve(&mut self, timing: &Timing, cycle: Cycle) {
        for &(resource, offset) in &timing.holds {
            let position = self.position(resource, cycle + offset);
            if self.held.len() <= position {
                self.held.resize(2 * (position + 1), 0);
            }
            self.held[position] += 1;
        }
    }

    /// Undoes a `reserve` with the same arguments.
    pub fn release(&mut self, timing: &Timing, cycle: Cycle) {
        for &(resource, offset) in &timing.holds {
            let position = self.position(resource, cycle + offset);
            self.held[position] -= 1;
        }
    }

    fn position(&self, resource: usize, cycle: Cycle) -> usize {
        cycle * self.capacities.len() + resource
    }
}
