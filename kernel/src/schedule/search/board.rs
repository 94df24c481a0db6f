//! A schedule that grows by one operation at a time, each in the first cycle that fits.
//!
//! Lanes are taken in the order of placement, so an order can keep one free for a late product.

use super::rules::{Edge, FIRST_NEEDS, Kind, Rules, Stamp, Time, WORD};
use crate::schedule::problem::Cycle;

/// The cycles and lanes that the operations placed so far have taken.
#[derive(Default)]
pub struct Board {
    /// By 64 cycles, then by row. `Rules` says what the rows mean.
    bits: Vec<u64>,
    /// The issues of the operations that took a lane.
    turns: Vec<Time>,
    /// The cycles so far, up to and with the last write.
    pub end: Time,
    /// The sum of all issues.
    pub issue_sum: Time,
}

impl Board {
    /// Becomes a copy of `other`, without giving up this board's buffers.
    pub fn copy_from(&mut self, other: &Self) {
        self.bits.clone_from(&other.bits);
        self.turns.clone_from(&other.turns);
        (self.end, self.issue_sum) = (other.end, other.issue_sum);
    }

    /// Removes every operation.
    pub fn clear(&mut self) {
        self.copy_from(&Self::default());
    }

    /// Takes the operation's first possible cycle. `issues` has those of all that it needs.
    #[inline(always)]
    pub fn place(&mut self, rules: &Rules, operation: usize, issues: &[Time]) -> Time {
        self.place_with(rules, operation, issues, rules.rows > 0)
    }

    /// As `place`, but only the lanes are shared. No schedule of this order issues it sooner.
    pub fn place_on_lanes(&mut self, rules: &Rules, operation: usize, issues: &[Time]) -> Time {
        self.place_with(rules, operation, issues, false)
    }

    #[inline(always)]
    fn place_with(&mut self, rules: &Rules, at: usize, issues: &[Time], books: bool) -> Time {
        let operation = &rules.operations[at];
        let kind = &rules.kinds[operation.kind];
        let mut issue = operation.release;
        let ready = |&(need, gap): &Edge| issues[need] + gap;
        issue = operation.first_needs.iter().map(ready).fold(issue, Time::max);
        issue = operation.needs.iter().skip(FIRST_NEEDS).map(ready).fold(issue, Time::max);
        if kind.takes_lane {
            issue = issue.max(self.next_turn(rules));
            if books {
                issue = self.book(rules, operation.kind, kind, issue as Cycle, true) as Time;
            }
            self.turns.push(issue);
        } else if books {
            issue = self.book(rules, operation.kind, kind, issue as Cycle, false) as Time;
        }
        self.end = self.end.max(issue + operation.finish);
        self.issue_sum += issue;
        issue
    }

    /// The first cycle that the lanes allow, whatever its phase.
    #[inline(always)]
    fn next_turn(&self, rules: &Rules) -> Time {
        let same_lane = self.turns.len().checked_sub(rules.lanes.count);
        let free = same_lane.map_or(0, |turn| self.turns[turn] + rules.lanes.interval as Time);
        free.max(self.turns.last().map_or(0, |last| last + rules.spacing))
    }

    /// Takes the first cycle from `from` on that is free in the kind's `row`.
    #[inline(always)]
    fn book(
        &mut self,
        rules: &Rules,
        row: usize,
        kind: &Kind,
        from: Cycle,
        in_turn: bool,
    ) -> Cycle {
        let (rows, mut cycle) = (rules.rows, from);
        loop {
            let mut allowed = u64::MAX;
            if in_turn {
                cycle = rules.lanes.align(cycle, self.turns.len());
                allowed = rules.in_phase;
            }
            let bit = cycle + rules.lead;
            let low = bit / WORD * rows + row;
            if self.bits.len() <= low + rules.margin {
                self.grow(low + 2 * rules.margin);
            }
            let pair = u128::from(self.bits[low + rows]) << WORD | u128::from(self.bits[low]);
            let free = allowed & !((pair >> (bit % WORD)) as u64);
            if free != 0 {
                cycle += free.trailing_zeros() as Cycle;
                break;
            }
            cycle += WORD;
        }
        let bits = &mut self.bits[..];
        stamp(bits, rows, &kind.stamps, cycle);
        for hold in &kind.shared {
            let held = cycle + hold.offset;
            let (base, bit) = (held / WORD * rows, 1 << (held % WORD));
            match hold.unit_rows.clone().find(|row| bits[base + row] & bit == 0) {
                Some(row) => bits[base + row] |= bit,
                None => stamp(bits, rows, &hold.when_full, cycle),
            }
        }
        cycle
    }

    #[cold]
    fn grow(&mut self, words: usize) {
        self.bits.resize(words, 0);
    }
}

/// Sets the stamps' bits for an issue in `cycle`.
#[inline(always)]
fn stamp(bits: &mut [u64], rows: usize, stamps: &[Stamp], cycle: Cycle) {
    for stamp in stamps {
        let bit = cycle + stamp.start;
        let low = bit / WORD * rows + stamp.row;
        // A rotation gives both words' parts at once, where a shift of 128 bits takes far longer.
        let (turned, in_low) = (stamp.mask.rotate_left(bit as u32), u64::MAX << (bit % WORD));
        bits[low + rows] |= turned & !in_low;
        bits[low] |= turned & in_low;
    }
}
