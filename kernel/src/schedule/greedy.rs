//! The scheduler of Koziel et al. 2018, sections 4.1 and 4.2.
//!
//! Each operation in source order takes the first cycle that fits, ignoring parity. Then the
//! earliest product on a wrong parity moves on, and all that issued from there is placed again.

use super::problem::{Cycle, Problem};
use super::timeline::Timeline;

/// The issue of each operation, as the paper's compiler would choose it.
pub fn schedule(problem: &Problem) -> Vec<Cycle> {
    let mut state = Greedy {
        problem,
        timeline: Timeline::new(&problem.capacities),
        issues: vec![0; problem.len()],
        turns: Vec::new(),
        lane_floor: 0,
    };
    let mut open: Vec<usize> = (0..problem.len()).collect();
    for &operation in &open {
        state.place(operation, 0);
    }
    for turn in 0..state.turns.len() {
        let (cycle, erring) = state.turns[turn];
        if problem.lanes.align(cycle, turn) == cycle {
            continue;
        }
        open.retain(|&operation| state.issues[operation] >= cycle);
        for &operation in &open {
            state.timeline.release(problem.timing(operation), state.issues[operation]);
        }
        state.turns.truncate(turn);
        let mut moved = problem.lanes.align(cycle, turn);
        while !state.timeline.admits(problem.timing(erring), moved) {
            moved += problem.lanes.phases;
        }
        state.commit(erring, moved);
        state.lane_floor = moved + 1;
        for &operation in open.iter().filter(|&&operation| operation != erring) {
            state.place(operation, cycle);
        }
    }
    state.issues
}

struct Greedy<'a> {
    problem: &'a Problem,
    timeline: Timeline<'a>,
    issues: Vec<Cycle>,
    /// The uses of the lanes, in time order: (issue, operation).
    turns: Vec<(Cycle, usize)>,
    /// No further use of a lane can issue before this cycle.
    lane_floor: Cycle,
}

impl Greedy<'_> {
    fn place(&mut self, operation: usize, floor: Cycle) {
        let timing = self.problem.timing(operation);
        let needs = self.problem.needs[operation].iter();
        let mut cycle = needs.fold(floor, |cycle, &(need, gap)| cycle.max(self.issues[need] + gap));
        if timing.takes_lane {
            self.lane_floor = self.first_free_lane(self.lane_floor);
            cycle = self.first_free_lane(cycle.max(self.lane_floor));
        }
        while !self.timeline.admits(timing, cycle) {
            cycle += 1;
            if timing.takes_lane {
                cycle = self.first_free_lane(cycle);
            }
        }
        self.commit(operation, cycle);
    }

    fn commit(&mut self, operation: usize, cycle: Cycle) {
        let timing = self.problem.timing(operation);
        self.timeline.reserve(timing, cycle);
        self.issues[operation] = cycle;
        if timing.takes_lane {
            let position = self.turns.partition_point(|turn| turn.0 < cycle);
            self.turns.insert(position, (cycle, operation));
        }
    }

    /// The first cycle from `cycle` on in which one more use leaves no lane over-booked.
    fn first_free_lane(&self, mut cycle: Cycle) -> Cycle {
        let lanes = &self.problem.lanes;
        let relevant = self.turns.partition_point(|turn| turn.0 + lanes.interval <= cycle);
        for uses in self.turns[relevant..].windows(lanes.count) {
            // Every lane is busy from the last of these issues until the first one's interval ends.
            let (busy_from, busy_until) = (uses[lanes.count - 1].0, uses[0].0 + lanes.interval);
            if busy_from >= cycle + lanes.interval {
                break;
            }
            if busy_from < busy_until {
                cycle = cycle.max(busy_until);
            }
        }
        cycle
    }
}
