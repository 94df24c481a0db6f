//! List scheduling: cycle by cycle, the ready operation of highest priority that fits.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::problem::{Cycle, Problem};
use super::timeline::Timeline;

/// The issue of each operation. Of two with equal priority, the earlier in the source goes first.
pub fn schedule(problem: &Problem, priorities: &[usize]) -> Vec<Cycle> {
    let lanes = &problem.lanes;
    let mut timeline = Timeline::new(&problem.capacities);
    let mut issues = vec![0; problem.len()];
    let mut unmet: Vec<usize> = problem.needs.iter().map(Vec::len).collect();
    let mut waiting: BinaryHeap<_> = (0..problem.len())
        .filter(|&operation| unmet[operation] == 0)
        .map(|operation| Reverse((0, operation)))
        .collect();
    // Operations of one kind fit in the same cycles, so only the best of each kind is tried.
    let mut ready = vec![BinaryHeap::new(); problem.timings.len()];
    let mut turns: Vec<Cycle> = Vec::new();
    let mut cycle = 0;
    loop {
        while let Some(&Reverse((_, operation))) = waiting.peek().filter(|next| next.0.0 <= cycle) {
            waiting.pop();
            ready[problem.kinds[operation]].push((priorities[operation], Reverse(operation)));
        }
        let lane_free =
            turns.len().checked_sub(lanes.count).map_or(0, |n| turns[n] + lanes.interval);
        let earliest = |kind: usize, from: Cycle| match problem.timings[kind].takes_lane {
            true => lanes.align(from.max(lane_free), turns.len()),
            false => from,
        };
        let kinds = || (0..ready.len()).filter(|&kind| !ready[kind].is_empty());
        let best = kinds()
            .filter(|&kind| earliest(kind, cycle) == cycle)
            .filter(|&kind| timeline.admits(&problem.timings[kind], cycle))
            .max_by_key(|&kind| ready[kind].peek());
        let Some((_, Reverse(operation))) = best.and_then(|kind| ready[kind].peek().copied())
        else {
            let retries = kinds().map(|kind| earliest(kind, cycle + 1));
            match retries.chain(waiting.peek().map(|next| next.0.0)).min() {
                Some(next) => cycle = next,
                None => return issues,
            }
            continue;
        };
        ready[problem.kinds[operation]].pop();
        timeline.reserve(problem.timing(operation), cycle);
        issues[operation] = cycle;
        if problem.timing(operation).takes_lane {
            turns.push(cycle);
        }
        for &(follower, gap) in &problem.followers[operation] {
            // Until it issues, a follower's entry holds its earliest cycle.
            issues[follower] = issues[follower].max(cycle + gap);
            unmet[follower] -= 1;
            if unmet[follower] == 0 {
                waiting.push(Reverse((issues[follower], follower)));
            }
        }
    }
}
