//! The resources that are held in each cycle.

use super::problem::{Cycle, Timing};

#[derive(Default)]
pub struct Timeline {
    held: Vec<u16>,
}

impl Timeline {
    pub fn admits(&self, timing: &Timing, cycle: Cycle) -> bool {
        timing.holds.iter().all(|&(resource, offset)| {
            self.held.get(cycle + offset).is_none_or(|held| held & (1 << resource) == 0)
        })
    }

    pub fn reserve(&mut self, timing: &Timing, cycle: Cycle) {
        for &(resource, offset) in &timing.holds {
            if self.held.len() <= cycle + offset {
                self.held.resize(2 * (cycle + offset + 1), 0);
            }
            self.held[cycle + offset] |= 1 << resource;
        }
    }

    pub fn release(&mut self, timing: &Timing, cycle: Cycle) {
        for &(resource, offset) in &timing.holds {
            self.held[cycle + offset] &= !(1 << resource);
        }
    }
}
