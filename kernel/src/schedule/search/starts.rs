//! The orders that a search begins with.

use std::cmp::Reverse;

use super::annealing::energy;
use super::rules::{ABSENT, Time};
use super::state::{Candidate, Search};
use crate::schedule::forms::Forms;
use crate::schedule::list;
use crate::schedule::problem::Problem;

/// A starting order may keep this many more values waiting than the list schedule does.
const SPARE_REGISTERS: usize = 16;
/// How often each starting order is justified before they are compared.
const JUSTIFICATIONS: usize = 2;

/// Goes to the best of the list schedules, with every choice in the same form, and of their orders
/// by longest path. The search never returns a longer schedule than those.
pub fn begin(search: &mut Search, problem: &Problem) {
    let path_lengths = problem.path_lengths();
    let second_forms: &[bool] = if search.forms.len() > 0 { &[false, true] } else { &[false] };
    let mut starts = Vec::new();
    for &second_form in second_forms {
        let listed = list_schedule(problem, search.forms, second_form);
        let mut by_path = listed.clone();
        by_path.order.sort_by_key(|&operation| Reverse(path_lengths[operation]));
        // Putting off all that can wait may leave hundreds of values waiting in registers.
        let fits =
            most_waiting(problem, &by_path) <= most_waiting(problem, &listed) + SPARE_REGISTERS;
        if listed.cycles < search.best.cycles {
            search.best = listed.clone();
        }
        for start in [Some(listed), fits.then_some(by_path)].into_iter().flatten() {
            search.start_from(start.picked, start.order);
            (0..JUSTIFICATIONS).for_each(|_| search.justify());
            starts.push(search.current.clone());
        }
    }
    search.current = starts.into_iter().min_by_key(energy).expect("there is a list schedule");
}

/// The list schedule with every choice in the same form.
fn list_schedule(problem: &Problem, forms: &Forms, second_form: bool) -> Candidate {
    let picked = vec![second_form; forms.len()];
    let runs = forms.live(&picked);
    let mut order: Vec<usize> = (0..problem.len()).filter(|&operation| runs[operation]).collect();
    let running = problem.restricted(&order);
    let running_issues = list::schedule(&running, &running.path_lengths());
    let mut issues = vec![ABSENT; problem.len()];
    for (&operation, &issue) in order.iter().zip(&running_issues) {
        issues[operation] = issue as Time;
    }
    order.sort_by_key(|&operation| issues[operation]);
    let cycles = running.cycles(&running_issues) as Time;
    let issue_sum = running_issues.iter().sum::<usize>() as Time;
    Candidate { picked, order, issues, cycles, issue_sum }
}

/// The most results that wait for a later operation at one place of the candidate's order.
fn most_waiting(problem: &Problem, candidate: &Candidate) -> usize {
    let mut needed_later = vec![false; problem.len()];
    let (mut waiting, mut most) = (0, 0);
    // Going backwards, a result starts to wait at its last reader, and stops at its producer.
    for &operation in candidate.order.iter().rev() {
        if needed_later[operation] {
            waiting -= 1;
        }
        for &(need, _) in &problem.needs[operation] {
            if !needed_later[need] && candidate.issues[need] != ABSENT {
                waiting += 1;
            }
            needed_later[need] = true;
        }
        most = most.max(waiting);
    }
    most
}
