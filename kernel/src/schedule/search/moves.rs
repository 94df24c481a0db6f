//! The two moves of the search. After either, each operation still follows all that it needs.

use super::rules::{ABSENT, BothWays, Rules};
use super::state::Candidate;
use crate::schedule::forms::Forms;
use crate::schedule::random::Random;

/// How often a move that starts at an operation of a form changes that form.
const FLIP_PERCENT: usize = 50;

/// A change to a candidate's order, from the cursor on.
#[derive(Default)]
pub struct Move {
    /// What takes the place of the operations from the cursor up to `end`.
    pub stretch: Vec<usize>,
    pub end: usize,
    /// The choice that takes its other form, if any.
    pub flipped: Option<usize>,
    /// The operations that no longer run then.
    pub dropped: Vec<usize>,
}

/// Draws moves for the candidates of one problem.
pub struct Mover<'a> {
    rules: &'a BothWays,
    forms: &'a Forms,
    /// The latest move.
    pub drawn: Move,
    /// A mark for each operation, for the move under way. All are false between moves.
    marked: Vec<bool>,
    carried: Vec<usize>,
}

impl<'a> Mover<'a> {
    /// Allocates the buffers that all moves share.
    pub fn new(rules: &'a BothWays, forms: &'a Forms) -> Self {
        let marked = vec![false; rules.forward.operations.len()];
        Self { rules, forms, drawn: Move::default(), marked, carried: Vec::new() }
    }

    /// Draws a move that shifts by `reach` places or flips a form. Says if it changes anything.
    pub fn draw(
        &mut self,
        from: &Candidate,
        cursor: usize,
        reach: usize,
        random: &mut Random,
    ) -> bool {
        self.drawn.stretch.clear();
        self.drawn.dropped.clear();
        self.drawn.flipped = None;
        let (roll, users) = (random.below(100), self.forms.users(from.order[cursor]));
        if roll < FLIP_PERCENT && !users.is_empty() {
            let (choice, _) = users[random.below(users.len())];
            if self.flip(from, cursor, choice) {
                return true;
            }
            self.drawn.dropped.clear();
        }
        self.drawn.end = from.order.len().min(cursor + reach + 1);
        let window = &from.order[cursor..self.drawn.end];
        if roll.is_multiple_of(2) {
            self.put_off_first(&self.rules.forward, window.iter())
        } else {
            // To bring the last operation forward is to put it off in the mirror.
            let changes = self.put_off_first(&self.rules.backward, window.iter().rev());
            self.drawn.stretch.reverse();
            changes
        }
    }

    /// Moves the window's first operation to its end, with all that need it.
    fn put_off_first<'w>(
        &mut self,
        rules: &Rules,
        window: impl Iterator<Item = &'w usize>,
    ) -> bool {
        let (stays, moves, marked) = (&mut self.drawn.stretch, &mut self.carried, &mut self.marked);
        for &operation in window {
            let needs = &rules.operations[operation].needs;
            if moves.is_empty() || needs.iter().any(|&(need, _)| marked[need]) {
                marked[operation] = true;
                moves.push(operation);
            } else {
                stays.push(operation);
            }
        }
        let changes = !stays.is_empty();
        for operation in moves.drain(..) {
            marked[operation] = false;
            stays.push(operation);
        }
        changes
    }

    /// Gives a choice its other form, unless that would change the order before the cursor.
    fn flip(&mut self, from: &Candidate, cursor: usize, choice: usize) -> bool {
        let (forms, BothWays { forward, backward }) = (self.forms, self.rules);
        let was_second = from.picked[choice];
        let runs = |operation: usize| from.issues[operation] != ABSENT;
        let still_runs = |operation: usize| {
            let mut users = forms.users(operation).iter();
            users.any(|&(user, second)| (from.picked[user] == second) != (user == choice))
        };
        let old_form = forms.operations(choice, was_second).iter().copied();
        let new_form = forms.operations(choice, !was_second).iter().copied();
        let added = new_form.filter(|&operation| !runs(operation));
        let Move { stretch, dropped, .. } = &mut self.drawn;
        dropped.extend(old_form.clone().filter(|&operation| !still_runs(operation)));

        let (rest, unplaced) = (&from.order[cursor..], &mut self.marked);
        rest.iter().for_each(|&operation| unplaced[operation] = true);
        let followers = added.clone().flat_map(|operation| &backward.operations[operation].needs);
        let followers = followers.map(|&(follower, _)| follower).filter(|&follower| runs(follower));
        if !followers.chain(dropped.iter().copied()).all(|operation| unplaced[operation]) {
            unplaced.fill(false);
            return false;
        }
        dropped.iter().for_each(|&operation| unplaced[operation] = false);
        added.clone().for_each(|operation| unplaced[operation] = true);

        // The new form's slow operations take the place of the old form's slowest. Its others come
        // just before the first operation that needs them, or else at the end.
        let latency = |operation: usize| forward.kind(operation).latency;
        let slowest = old_form.max_by_key(|&operation| latency(operation));
        let mut all_added = false;
        for &operation in rest {
            if all_added {
                stretch.extend(unplaced[operation].then_some(operation));
                continue;
            }
            if Some(operation) == slowest {
                for new in added.clone().filter(|&new| latency(new) >= latency(operation)) {
                    append(forward, new, unplaced, stretch);
                }
            }
            append(forward, operation, unplaced, stretch);
            all_added = !added.clone().any(|new| unplaced[new]);
        }
        added.for_each(|new| append(forward, new, unplaced, stretch));
        unplaced.fill(false);

        let backwards = stretch.iter().rev().zip(rest.iter().rev());
        let unchanged = backwards.take_while(|(new, old)| new == old).count();
        stretch.truncate(stretch.len() - unchanged);
        self.drawn.end = from.order.len() - unchanged;
        self.drawn.flipped = Some(choice);
        true
    }
}

/// Adds an operation to `order` if it is unplaced, after any unplaced ones that it needs.
fn append(rules: &Rules, operation: usize, unplaced: &mut [bool], order: &mut Vec<usize>) {
    if std::mem::take(&mut unplaced[operation]) {
        for &(need, _) in &rules.operations[operation].needs {
            if unplaced[need] {
                append(rules, need, unplaced, order);
            }
        }
        order.push(operation);
    }
}
