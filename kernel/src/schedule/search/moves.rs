//! The two moves of the search. After either, each operation still follows all that it needs.

use super::Candidate;
use crate::schedule::forms::Forms;
use crate::schedule::problem::{Cycle, Problem};

/// Which way a shift moves its operations along the order.
#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    /// The window's last operation goes to its front, with all that it needs.
    Earlier,
    /// The window's first operation goes to its end, with all that needs it.
    Later,
}

/// Makes moves on the candidates of one problem.
pub struct Mover<'a> {
    problem: &'a Problem,
    forms: &'a Forms,
    /// For each operation, whether the shift under way moves it. All are false between shifts.
    moving: Vec<bool>,
}

impl<'a> Mover<'a> {
    /// Allocates the one buffer that all shifts share.
    pub fn new(problem: &'a Problem, forms: &'a Forms) -> Self {
        Self { problem, forms, moving: vec![false; problem.len()] }
    }

    /// Moves the operation at one end of `window`, a stretch of an order, towards the other end.
    pub fn shift(&mut self, window: &mut [usize], direction: Direction) {
        let (moving, problem) = (&mut self.moving, self.problem);
        let any_moves = |moving: &[bool], edges: &[(usize, Cycle)]| {
            edges.iter().any(|&(neighbour, _)| moving[neighbour])
        };
        match direction {
            Direction::Earlier => {
                moving[window[window.len() - 1]] = true;
                for &operation in window.iter().rev().skip(1) {
                    moving[operation] = any_moves(moving, &problem.followers[operation]);
                }
            }
            Direction::Later => {
                moving[window[0]] = true;
                for &operation in &window[1..] {
                    moving[operation] = any_moves(moving, &problem.needs[operation]);
                }
            }
        }
        // The sort is stable, so those that move keep their order, and so do those that stay.
        let goes_last = |operation: usize| moving[operation] == (direction == Direction::Later);
        window.sort_by_key(|&operation| goes_last(operation));
        for &operation in window.iter() {
            moving[operation] = false;
        }
    }

    /// Gives its other form to the first choice that `current`'s order names from `position` on.
    ///
    /// `trial` comes in as a copy of `current`.
    pub fn flip_form(&self, current: &Candidate, position: usize, trial: &mut Candidate) {
        let (problem, forms) = (self.problem, self.forms);
        let (before, after) = current.order.split_at(position);
        let mut wrapped = after.iter().chain(before);
        let Some(choice) = wrapped.find_map(|&operation| forms.choice_of[operation]) else {
            return;
        };
        let was_second = current.picked[choice];
        let old_form = forms.operations(choice, was_second);
        let new_form = forms.operations(choice, !was_second);
        trial.picked[choice] = !was_second;

        let mut unplaced = forms.live(&trial.picked);
        for (issue, &runs) in trial.issues.iter_mut().zip(&unplaced) {
            *issue = issue.filter(|_| runs);
        }

        // The new form's slow operations take the place of the old form's slowest. Its others come
        // just before the first operation that needs them, or else at the end.
        let latency = |operation: usize| problem.timing(operation).write;
        let slowest = old_form.iter().copied().max_by_key(|&operation| latency(operation));
        trial.order.clear();
        for &operation in &current.order {
            if Some(operation) == slowest {
                for &new in new_form.iter().filter(|&&new| latency(new) >= latency(operation)) {
                    append(problem, new, &mut unplaced, &mut trial.order);
                }
            }
            append(problem, operation, &mut unplaced, &mut trial.order);
        }
        for &new in new_form {
            append(problem, new, &mut unplaced, &mut trial.order);
        }
    }
}

/// Adds an operation to `order` if it is unplaced, after any unplaced ones that it needs.
fn append(problem: &Problem, operation: usize, unplaced: &mut [bool], order: &mut Vec<usize>) {
    if std::mem::take(&mut unplaced[operation]) {
        for &(need, _) in &problem.needs[operation] {
            if unplaced[need] {
                append(problem, need, unplaced, order);
            }
        }
        order.push(operation);
    }
}
