//! Where a search stands, and the steps that all its stages are made of.

use std::cmp::Reverse;
use std::mem::replace;

use super::board::Board;
use super::moves::Mover;
use super::rules::{ABSENT, BothWays, Time};
use crate::schedule::forms::Forms;
use crate::schedule::random::Random;

/// What drawing a move and copying the board add to a trial's work.
const WORK_OF_A_MOVE: usize = 8;

/// One point of the search, and the schedule that it stands for.
#[derive(Clone, Default)]
pub struct Candidate {
    /// For each choice, whether it takes its second form.
    pub picked: Vec<bool>,
    /// The operations that run, in the order of placement. Each follows all that it needs.
    pub order: Vec<usize>,
    /// For each operation, its issue, or `ABSENT` if the picked forms do not use it.
    pub issues: Vec<Time>,
    pub cycles: Time,
    pub issue_sum: Time,
}

/// What a trial did to one operation.
pub struct Placed {
    pub operation: usize,
    pub issue: Time,
    /// Its issue before the move.
    pub before: Time,
    /// How many places it lies behind the move's own stretch. It is 0 within that.
    pub beyond: usize,
}

/// The state of one search.
pub struct Search<'a> {
    pub rules: &'a BothWays,
    pub forms: &'a Forms,
    pub random: Random,
    pub mover: Mover<'a>,
    /// Where the search stands.
    pub current: Candidate,
    /// The fewest cycles seen so far.
    pub best: Candidate,
    /// No schedule has fewer cycles, so the search ends when it gets there.
    pub bound: Time,
    /// The placements so far, which stand in for time so that results repeat.
    pub work: usize,
    /// Where in the order the next move starts. It sweeps from the first operation to the last.
    pub cursor: usize,
    /// The operations before the cursor, already placed, so that a trial only places the rest.
    prefix: Board,
    /// Where a trial is placed.
    pub board: Board,
    /// Each (operation, issue) of `current` that the trial under way has overwritten.
    overwritten: Vec<(usize, Time)>,
}

impl<'a> Search<'a> {
    /// A search whose every draw follows from `seed`. It has no candidate until `start_from`.
    pub fn new(rules: &'a BothWays, forms: &'a Forms, seed: u64) -> Self {
        Self {
            rules,
            forms,
            random: Random(seed),
            mover: Mover::new(rules, forms),
            current: Candidate::default(),
            best: Candidate { cycles: Time::MAX, ..Candidate::default() },
            bound: 0,
            work: 0,
            cursor: 0,
            prefix: Board::default(),
            board: Board::default(),
            overwritten: Vec::new(),
        }
    }

    /// Whether the search has done less than this work, and could still gain.
    pub fn goes_on_until(&self, work: usize) -> bool {
        self.work < work && self.best.cycles > self.bound
    }

    /// Makes these forms and this order the current candidate.
    pub fn start_from(&mut self, picked: Vec<bool>, order: Vec<usize>) {
        let issues = vec![ABSENT; self.rules.forward.operations.len()];
        self.current = Candidate { picked, order, issues, ..Candidate::default() };
        self.place_all();
    }

    /// Moves every operation as late as it can go, and then as early, which closes small gaps.
    ///
    /// This is the double justification of project scheduling.
    pub fn justify(&mut self) {
        self.order_by_urgency();
        self.place_all();
    }

    /// Packs the current schedule against its end, and takes the order in which that issues.
    ///
    /// Returns the cycles from each issue to the end there. The candidate must be placed anew.
    pub fn order_by_urgency(&mut self) -> Vec<Time> {
        let Candidate { order, issues, .. } = &mut self.current;
        let mut tails = vec![ABSENT; issues.len()];
        order.sort_by_key(|&operation| issues[operation]);
        self.board.clear();
        for &operation in order.iter().rev() {
            tails[operation] = self.board.place(&self.rules.backward, operation, &tails);
        }
        order.sort_by_key(|&operation| Reverse(tails[operation]));
        self.work += 3 * order.len(); // A sort takes about as long as a placement of each.
        tails
    }

    fn place_all(&mut self) {
        let Candidate { order, issues, .. } = &mut self.current;
        self.board.clear();
        for &operation in order.iter() {
            issues[operation] = self.board.place(&self.rules.forward, operation, issues);
        }
        self.work += order.len();
        self.take_totals();
    }

    /// Completes the current candidate from `board`, on which all of it has been placed.
    pub fn take_totals(&mut self) {
        (self.current.cycles, self.current.issue_sum) = (self.board.end, self.board.issue_sum);
        if self.current.cycles < self.best.cycles {
            self.best = self.current.clone();
        }
    }

    /// Puts the cursor on the first operation.
    pub fn rewind(&mut self) {
        self.prefix.clear();
        self.cursor = 0;
    }

    /// Whether a move can start here, for which it needs two operations.
    pub fn has_room(&self) -> bool {
        self.cursor + 2 <= self.current.order.len()
    }

    /// Moves the cursor on by one operation, unless a flip has left none.
    pub fn advance(&mut self) {
        let Some(&operation) = self.current.order.get(self.cursor) else { return };
        self.prefix.place(&self.rules.forward, operation, &self.current.issues);
        self.cursor += 1;
        self.work += 1;
    }

    /// Draws a move at the cursor, and says whether it changes anything.
    pub fn draw_move(&mut self, reach: usize) -> bool {
        self.work += WORK_OF_A_MOVE;
        self.mover.draw(&self.current, self.cursor, reach, &mut self.random)
    }

    /// Places the drawn move on `board`, and what follows it in the order up to `horizon`.
    ///
    /// If this returns true, `keep_move` or `undo_move` must follow. Otherwise the matter is
    /// settled: `is_hopeless` ended the trial, or the move changed no issue and was kept.
    #[inline(always)]
    pub fn try_move(
        &mut self,
        horizon: usize,
        mut is_hopeless: impl FnMut(Placed) -> bool,
    ) -> bool {
        let (drawn, Candidate { order, issues, .. }) = (&self.mover.drawn, &mut self.current);
        let (rules, board, overwritten) =
            (&self.rules.forward, &mut self.board, &mut self.overwritten);
        board.copy_from(&self.prefix);
        overwritten.clear();
        for &operation in &drawn.dropped {
            overwritten.push((operation, replace(&mut issues[operation], ABSENT)));
        }
        let (stretch, rest) = (&drawn.stretch[..], &order[drawn.end..horizon]);
        let mut differs = drawn.flipped.is_some();
        let mut gives_up = false;
        for at in 0..stretch.len() + rest.len() {
            let beyond = (at + 1).saturating_sub(stretch.len());
            if beyond > 0 && !differs {
                break;
            }
            let operation = if beyond == 0 { stretch[at] } else { rest[beyond - 1] };
            let issue = board.place(rules, operation, issues);
            let before = replace(&mut issues[operation], issue);
            overwritten.push((operation, before));
            differs |= issue != before;
            gives_up = is_hopeless(Placed { operation, issue, before, beyond });
            if gives_up {
                break;
            }
        }
        self.work += overwritten.len();
        if gives_up {
            self.undo_move();
        } else if !differs {
            self.keep_move();
        }
        differs && !gives_up
    }

    /// Makes the tried move part of the current candidate.
    pub fn keep_move(&mut self) {
        let drawn = &self.mover.drawn;
        self.current.order.splice(self.cursor..drawn.end, drawn.stretch.iter().copied());
        if let Some(choice) = drawn.flipped {
            self.current.picked[choice] ^= true;
        }
    }

    /// Gives the current candidate back the issues that it had before the trial.
    pub fn undo_move(&mut self) {
        for &(operation, issue) in &self.overwritten {
            self.current.issues[operation] = issue;
        }
    }
}
