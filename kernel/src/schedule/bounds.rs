//! Cycle counts that no schedule of a problem can beat.

use std::cmp::Reverse;

use super::problem::{Cycle, Problem};

/// From the longest path, from the lanes, and from each resource.
///
/// With `subsets`, a unit's bound also considers those of its uses that lie between two long paths.
/// That is tighter, but does not tell the unit's load apart from the longest path.
pub fn lower_bounds(problem: &Problem, subsets: bool) -> (Cycle, Cycle, Vec<Cycle>) {
    let (heads, tails) = (problem.earliest_issues(), problem.path_lengths());
    let lanes = problem.lanes;
    let crowding = if subsets { most_crowded } else { load };
    let turns = (0..problem.len()).filter(|&at| problem.timing(at).takes_lane);
    // With several phases, no two turns share a cycle.
    let apart = usize::from(lanes.phases > 1 && lanes.count <= lanes.interval);
    let by_lanes = crowding(turns.map(|at| (heads[at], tails[at])).collect(), &|earlier| {
        earlier / lanes.count * lanes.interval + earlier % lanes.count * apart
    });
    let by_resource = |(resource, &capacity): (usize, &u8)| {
        let mut uses = Vec::new();
        for at in 0..problem.len() {
            let holds = problem.timing(at).holds.iter();
            let offsets = holds.filter(|hold| hold.0 == resource && hold.1 < tails[at]);
            uses.extend(offsets.map(|hold| (heads[at] + hold.1, tails[at] - hold.1)));
        }
        crowding(uses, &|earlier| earlier / usize::from(capacity))
    };
    let by_resources = problem.capacities.iter().enumerate().map(by_resource).collect();
    (tails.iter().copied().max().unwrap_or(0), by_lanes, by_resources)
}

/// Each use is (the least cycles before it, the least from it on). The last use comes
/// `wait(the others' count)` after the first.
fn load(uses: Vec<(Cycle, Cycle)>, wait: &dyn Fn(usize) -> Cycle) -> Cycle {
    let least =
        uses.iter().copied().reduce(|left, right| (left.0.min(right.0), left.1.min(right.1)));
    least.map_or(0, |(head, tail)| head + wait(uses.len() - 1) + tail)
}

/// The largest `load` of any set of the uses.
fn most_crowded(mut uses: Vec<(Cycle, Cycle)>, wait: &dyn Fn(usize) -> Cycle) -> Cycle {
    uses.sort_unstable_by_key(|&(_, tail)| Reverse(tail));
    let mut heads: Vec<Cycle> = uses.iter().map(|&(head, _)| head).collect();
    heads.sort_unstable();
    heads.dedup();
    let waits: Vec<Cycle> = (0..uses.len()).map(wait).collect();
    let from = |head: Cycle| {
        uses.retain(|&(own_head, _)| own_head >= head);
        uses.iter().zip(&waits).map(|(&(_, tail), wait)| head + wait + tail).max()
    };
    heads.into_iter().filter_map(from).max().unwrap_or(0)
}
