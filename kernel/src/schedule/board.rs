//! A schedule that grows by one operation at a time, each in the first cycle that fits.
//!
//! Lanes are taken in the order of placement, so an order can keep one free for a late product.

use super::problem::{Cycle, Problem};

const WORD: usize = u64::BITS as usize;

/// What placement needs of a problem. A resource has one row of bits for each of its units.
pub struct Rules<'a> {
    problem: &'a Problem,
    /// For each kind of operation: (first row, last row, offset).
    holds: Vec<Vec<(usize, usize, Cycle)>>,
    rows: usize,
    /// The most cycles past its issue that an operation looks at.
    reach: Cycle,
}

impl<'a> Rules<'a> {
    /// Lays out the rows once, for all the boards of a search.
    pub fn new(problem: &'a Problem) -> Self {
        let first_row = |resource: usize| -> usize {
            problem.capacities[..resource].iter().map(|&count| usize::from(count)).sum()
        };
        let rows_of = |&(resource, offset): &(usize, Cycle)| {
            (first_row(resource), first_row(resource + 1) - 1, offset)
        };
        let holds: Vec<Vec<_>> = problem
            .timings
            .iter()
            .map(|timing| timing.holds.iter().map(rows_of).collect())
            .collect();
        let reach = holds.iter().flatten().map(|hold| hold.2).max().unwrap_or(0) + 2 * WORD;
        Self { problem, holds, rows: first_row(problem.capacities.len()), reach }
    }
}

/// The resources and lanes that the operations placed so far hold.
#[derive(Default)]
pub struct Board {
    /// By 64 cycles, then by row. A resource's rows fill in order, so its last says "full".
    held: Vec<u64>,
    turns: Vec<Cycle>,
    /// The cycles so far, up to and with the last write.
    pub end: Cycle,
    /// The sum of all issues.
    pub total: Cycle,
}

impl Board {
    /// Becomes a copy of `other`, without giving up this board's buffers.
    pub fn copy_from(&mut self, other: &Self) {
        self.held.clone_from(&other.held);
        self.turns.clone_from(&other.turns);
        (self.end, self.total) = (other.end, other.total);
    }

    /// Records the issue in `issues`, where an operation that does not run has `None`.
    #[inline]
    pub fn place(
        &mut self,
        rules: &Rules,
        operation: usize,
        issues: &mut [Option<Cycle>],
    ) -> Cycle {
        let problem = rules.problem;
        let (timing, lanes) = (problem.timing(operation), &problem.lanes);
        let mut cycle = 0;
        for &(need, gap) in &problem.needs[operation] {
            cycle = cycle.max(issues[need].map_or(0, |issue| issue + gap));
        }
        let holds = &rules.holds[problem.kinds[operation]];
        if timing.takes_lane {
            let turn = self.turns.len();
            let free = turn.checked_sub(lanes.count).map_or(0, |n| self.turns[n] + lanes.interval);
            cycle = cycle.max(free).max(self.turns.last().copied().unwrap_or(0));
            loop {
                let aligned = lanes.align(cycle, turn);
                cycle = self.first_fit(rules, holds, aligned);
                if cycle == aligned {
                    break;
                }
            }
            self.turns.push(cycle);
        } else {
            cycle = self.first_fit(rules, holds, cycle);
        }
        for &(first, last, offset) in holds {
            let (base, bit) =
                ((cycle + offset) / WORD * rules.rows, 1 << ((cycle + offset) % WORD));
            let row = (first..last).find(|row| self.held[base + row] & bit == 0).unwrap_or(last);
            self.held[base + row] |= bit;
        }
        issues[operation] = Some(cycle);
        self.end = self.end.max(cycle + timing.write + 1);
        self.total += cycle;
        cycle
    }

    #[inline]
    fn first_fit(&mut self, rules: &Rules, holds: &[(usize, usize, Cycle)], from: Cycle) -> Cycle {
        let mut cycle = from;
        loop {
            let words = ((cycle + rules.reach) / WORD + 1) * rules.rows;
            if self.held.len() < words {
                self.held.resize(words + 8 * rules.rows, 0);
            }
            let mut blocked = 0;
            for &(_, row, offset) in holds {
                let at = (cycle + offset) / WORD * rules.rows + row;
                let pair =
                    u128::from(self.held[at + rules.rows]) << WORD | u128::from(self.held[at]);
                blocked |= (pair >> ((cycle + offset) % WORD)) as u64;
            }
            cycle += blocked.trailing_ones() as usize;
            if blocked != u64::MAX {
                return cycle;
            }
        }
    }
}
