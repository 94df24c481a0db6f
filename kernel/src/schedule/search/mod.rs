//! The `search` scheduler. It looks for the order in which operations are best placed, each in the
//! first cycle that fits, and for their best forms.
//!
//! An operation's issue is the cycle in which it starts. A value that can be computed in two ways
//! is a choice, and the ways are its forms; see `forms`. A sweep is one pass along the order.
//!
//! It has four stages, from the rough to the fine: `starts`, `outline`, `sweeping` and `annealing`.
//! They share the `state` of the search and its `moves`, and place operations on a `board` by its
//! `rules`. All of it computes in integers and counts work, not time, so that a seed gives the same
//! schedule on every platform.

mod annealing;
mod board;
mod moves;
mod outline;
mod rules;
mod starts;
mod state;
mod sweeping;

use super::bounds::lower_bounds;
use super::forms::Forms;
use super::problem::{Cycle, Problem};
use annealing::Annealing;
use rules::{BothWays, Time};
use state::Search;

/// Lanes that are busy for at most this long are booked cycle by cycle, in any order.
const BRIEF_INTERVAL: Cycle = 8;
/// A step is the work of placing half of the routine's operations, and so many more.
const WORK_OF_A_STEP: usize = 20;
/// The most of the work that goes to outlines, and the part of the rest that goes to sweeps.
const OUTLINE_PERCENT: usize = 50;
const SWEEPING_PERCENT: usize = 40;
const ANNEALING: Annealing = Annealing { heat: 4, reach: 20 };

/// The shortest schedule found in `steps` steps: whether each choice takes its second form, and
/// the issue of each operation that those forms use.
pub fn schedule(
    problem: &Problem,
    forms: &Forms,
    steps: usize,
    seed: u64,
) -> (Vec<bool>, Vec<Option<Cycle>>) {
    let booked = with_brief_lanes_booked(problem);
    let rules = BothWays::of(&booked);
    let mut search = Search::new(&rules, forms, seed);
    // The bounds count every operation, so they do not hold if some need not run.
    if forms.len() == 0 {
        let (by_path, by_lanes, by_resource) = lower_bounds(problem, false);
        search.bound = by_resource.into_iter().fold(by_path.max(by_lanes), Cycle::max) as Time;
    }
    starts::begin(&mut search, problem);

    let until = search.work + steps * (problem.len() / 2 + WORK_OF_A_STEP);
    let left = |search: &Search| until.saturating_sub(search.work);
    let work = left(&search) * OUTLINE_PERCENT / 100;
    outline::run(&mut search, &booked, work);
    let work = left(&search) * SWEEPING_PERCENT / 100;
    sweeping::run(&mut search, work);
    search.start_from(search.best.picked.clone(), search.best.order.clone());
    let work = left(&search);
    ANNEALING.run(&mut search, work);

    let issues = search.best.issues.iter().map(|&issue| Cycle::try_from(issue).ok());
    (search.best.picked.clone(), issues.collect())
}

/// The same problem, with lanes that are only briefly busy turned into an ordinary resource.
///
/// Lanes are taken in the order of placement. An ordinary resource also lets an operation that is
/// placed late fill an early gap.
fn with_brief_lanes_booked(problem: &Problem) -> Problem {
    let mut booked = problem.clone();
    let lanes = problem.lanes;
    let is_brief = lanes.phases == 1 && lanes.interval <= BRIEF_INTERVAL;
    if is_brief && let Ok(capacity) = u8::try_from(lanes.count) {
        let resource = booked.capacities.len();
        booked.capacities.push(capacity);
        for timing in booked.timings.iter_mut().filter(|timing| timing.takes_lane) {
            timing.holds.extend((0..lanes.interval).map(|offset| (resource, offset)));
            timing.takes_lane = false;
        }
    }
    booked
}
