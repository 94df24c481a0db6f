//! The resources that are free in each cycle.

use super::problem::{Cycle, Timing};

pub struct Timeline<'a> {
    capacities: &'a [u8],
    /// By cycle, then by resource.
    held: Vec<u8>,
}

impl<'a> Timeline<'a> {
    pub fn new(capacities: &'a [u8]) -> Self {
        Self { capacities, held: Vec::new() }
    }

    pub fn admits(&self, timing: &Timing, cycle: Cycle) -> bool {
        timing.holds.iter().all(|&(resource, offset)| {
            let held = self.held.get(self.position(resource, cycle + offset));
            held.is_none_or(|&held| held < self.capacities[resource])
        })
    }

    pub fn reserve(&mut self, timing: &Timing, cycle: Cycle) {
        for &(resource, offset) in &timing.holds {
            let position = self.position(resource, cycle + offset);
            if self.held.len() <= position {
                self.held.resize(2 * (position + 1), 0);
            }
            self.held[position] += 1;
        }
    }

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
