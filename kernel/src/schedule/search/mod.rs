//! The `search` scheduler: simulated annealing over the order in which operations are placed, and
//! over their forms.
//!
//! This module makes the list schedules that the search starts from, and never returns a longer one.
//! `annealing` runs the search, and `moves` makes the small changes that it tries. All of it
//! computes in integers, so that a seed gives the same schedule on every platform.

mod annealing;
mod moves;

use super::forms::Forms;
use super::list;
use super::problem::{Cycle, Problem};
use annealing::Annealer;

/// Lanes that are busy for at most this long are booked cycle by cycle, in any order.
const BRIEF_INTERVAL: Cycle = 8;

/// One point of the search, and the schedule that it stands for.
#[derive(Clone, Default)]
struct Candidate {
    /// For each choice, whether it takes its second form.
    picked: Vec<bool>,
    /// The operations that run, in the order of placement. Each follows all that it needs.
    order: Vec<usize>,
    /// For each operation, its issue, or `None` if the picked forms do not use it.
    issues: Vec<Option<Cycle>>,
    cycles: Cycle,
    /// The cycles plus the mean issue, which tells apart schedules of equal cycles.
    energy: usize,
}

/// The shortest schedule found in `steps` moves: whether each choice takes its second form, and
/// the issue of each operation that those forms use.
pub fn schedule(
    problem: &Problem,
    forms: &Forms,
    steps: usize,
    seed: u64,
) -> (Vec<bool>, Vec<Option<Cycle>>) {
    let starts = [false, true].map(|second_form| list_schedule(problem, forms, second_form));
    let [first, second] = &starts;
    let mut best = if second.cycles < first.cycles { second.clone() } else { first.clone() };
    if problem.len() > 1 {
        let booked = with_brief_lanes_booked(problem);
        let annealed = Annealer::new(&booked, forms, seed).run(&starts, steps);
        if annealed.cycles < best.cycles {
            best = annealed;
        }
    }
    (best.picked, best.issues)
}

/// The list schedule with every choice in the same form.
fn list_schedule(problem: &Problem, forms: &Forms, second_form: bool) -> Candidate {
    let picked = vec![second_form; forms.len()];
    let runs = forms.live(&picked);
    let mut order: Vec<usize> = (0..problem.len()).filter(|&operation| runs[operation]).collect();
    let running = problem.restricted(&order);
    let running_issues = list::schedule(&running, &running.path_lengths());
    let mut issues = vec![None; problem.len()];
    for (&operation, &issue) in order.iter().zip(&running_issues) {
        issues[operation] = Some(issue);
    }
    order.sort_by_key(|&operation| issues[operation]);
    Candidate { picked, order, issues, cycles: running.cycles(&running_issues), energy: 0 }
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
