//! The annealing loop: make a trial by one move, place it, and keep it or drop it.

use std::cmp::Reverse;

use super::Candidate;
use super::moves::{Direction, Mover};
use crate::schedule::board::{Board, Rules};
use crate::schedule::forms::Forms;
use crate::schedule::problem::{Cycle, Problem};
use crate::schedule::random::Random;

/// Energies are fixed-point numbers, in which this is one cycle.
const ONE_CYCLE: usize = 1024;
/// As an energy or as a limit on one: above that of any schedule.
const UNLIMITED: usize = usize::MAX;
/// A move reaches this many places along the order, or half as often twice as many, and so on.
const REACH: usize = 20;
/// The share of the moves that change a form, if the problem has a choice of forms.
const FLIP_PERCENT: usize = 25;
/// The first temperature, as an energy for each cycle of the slowest operation.
const HEAT: usize = 8;
/// Added to the cycles of the slowest operation, so that quick units do not start cold.
const HEAT_FLOOR: Cycle = 16;
/// A trial is given up once it must end this many cycles later than its limit allows.
const GIVE_UP_MARGIN: Cycle = 2;
/// A starting order may keep this many more values waiting than the list schedule does.
const SPARE_REGISTERS: usize = 16;

/// The state of one search.
pub struct Annealer<'a> {
    problem: &'a Problem,
    rules: Rules<'a>,
    forms: &'a Forms,
    mover: Mover<'a>,
    random: Random,
    /// For each operation, the least cycles from its issue to the end, whatever the forms.
    tails: Vec<Cycle>,
    /// Where the search stands.
    current: Candidate,
    /// `current` after one move. It is kept between steps for the sake of its buffers.
    trial: Candidate,
    /// The fewest cycles seen so far.
    best: Candidate,
    /// Where in the order the next move starts. It sweeps from the first operation to the last.
    cursor: usize,
    /// The operations before the cursor, already placed, so that most trials only place the rest.
    prefix: Board,
    /// Where the trial is placed.
    board: Board,
}

impl<'a> Annealer<'a> {
    /// A search whose every draw follows from `seed`.
    pub fn new(problem: &'a Problem, forms: &'a Forms, seed: u64) -> Self {
        Self {
            problem,
            rules: Rules::new(problem),
            forms,
            mover: Mover::new(problem, forms),
            random: Random(seed),
            tails: least_tails(problem, forms),
            current: Candidate { energy: UNLIMITED, ..Candidate::default() },
            trial: Candidate::default(),
            best: Candidate { cycles: Cycle::MAX, ..Candidate::default() },
            cursor: 0,
            prefix: Board::default(),
            board: Board::default(),
        }
    }

    /// The shortest schedule seen in `steps` moves, while the temperature falls linearly.
    pub fn run(mut self, list_schedules: &[Candidate], steps: usize) -> Candidate {
        self.start(list_schedules);
        let slowest = self.problem.timings.iter().map(|timing| timing.write).max().unwrap_or(0);
        let first_temperature = (slowest.min(self.current.cycles) + HEAT_FLOOR) * HEAT;
        for step in 0..steps {
            self.advance_cursor();
            self.make_trial();
            // Drawing the limit first is the Metropolis rule, and lets a bad trial stop early.
            let temperature = 1 + first_temperature * (steps - step) / steps;
            let limit = self.current.energy + self.random.decaying(temperature);
            let pairs = self.trial.order.iter().zip(&self.current.order);
            let unchanged = pairs.take_while(|(new, old)| new == old).count();
            if unchanged < self.current.order.len() {
                self.judge_trial(unchanged, limit);
            }
        }
        self.best
    }

    /// Begins at the best of the list schedules' orders and of their orders by urgency.
    fn start(&mut self, list_schedules: &[Candidate]) {
        let urgency = self.problem.path_lengths();
        for listed in list_schedules {
            self.trial = listed.clone();
            self.judge_trial(0, self.current.energy);

            let mut by_urgency = listed.clone();
            by_urgency.order.sort_by_key(|&operation| Reverse(urgency[operation]));
            // Putting off all that can wait may leave hundreds of values waiting in registers.
            let allowed = most_waiting(self.problem, listed) + SPARE_REGISTERS;
            if most_waiting(self.problem, &by_urgency) <= allowed {
                self.trial = by_urgency;
                self.judge_trial(0, self.current.energy);
            }
        }
    }

    fn advance_cursor(&mut self) {
        // A move needs two operations from the cursor on.
        if self.cursor + 2 >= self.current.order.len() {
            return self.rewind_cursor();
        }
        self.prefix.place(&self.rules, self.current.order[self.cursor], &mut self.current.issues);
        self.cursor += 1;
    }

    fn rewind_cursor(&mut self) {
        self.prefix.copy_from(&Board::default());
        self.cursor = 0;
    }

    /// Makes the trial a copy of the current candidate, changed by one random move.
    fn make_trial(&mut self) {
        let (current, trial) = (&self.current, &mut self.trial);
        trial.picked.clone_from(&current.picked);
        trial.order.clone_from(&current.order);
        trial.issues.clone_from(&current.issues);
        let reach = 1 + self.random.decaying(REACH);
        let far_end = (self.cursor + reach).min(current.order.len() - 1);
        let roll = self.random.below(100);
        if roll < FLIP_PERCENT && self.forms.len() > 0 {
            self.mover.flip_form(current, far_end, trial);
        } else {
            let direction =
                if roll.is_multiple_of(2) { Direction::Earlier } else { Direction::Later };
            self.mover.shift(&mut trial.order[self.cursor..=far_end], direction);
        }
    }

    /// Places the trial, and makes it the current candidate if its energy is within `limit`.
    ///
    /// Its first `unchanged` operations are those of the current candidate.
    fn judge_trial(&mut self, unchanged: usize, limit: usize) {
        let keeps_prefix = unchanged >= self.cursor;
        let empty = Board::default();
        let (board, placed) = if keeps_prefix { (&self.prefix, self.cursor) } else { (&empty, 0) };
        self.board.copy_from(board);
        let most_cycles = self.most_cycles_within(limit);
        for &operation in &self.trial.order[placed..] {
            let issue = self.board.place(&self.rules, operation, &mut self.trial.issues);
            if issue + self.tails[operation] > most_cycles {
                return;
            }
        }
        let mean_issue = self.board.total * ONE_CYCLE / self.trial.order.len();
        self.trial.cycles = self.board.end;
        self.trial.energy = self.trial.cycles * ONE_CYCLE + mean_issue;
        if self.trial.cycles < self.best.cycles {
            self.best.clone_from(&self.trial);
        }
        if self.trial.energy <= limit {
            std::mem::swap(&mut self.current, &mut self.trial);
            if !keeps_prefix {
                self.rewind_cursor();
            }
        }
    }

    /// The cycles beyond which a trial's energy is taken to exceed `limit`.
    fn most_cycles_within(&self, limit: usize) -> Cycle {
        if limit == UNLIMITED {
            return Cycle::MAX;
        }
        // One move hardly changes the mean issue, so the current one stands in for the trial's.
        let mean_issue = self.current.energy.saturating_sub(self.current.cycles * ONE_CYCLE);
        (limit - mean_issue) / ONE_CYCLE + GIVE_UP_MARGIN
    }
}

/// For each operation, the least cycles from its issue to the routine's end, whatever the forms.
///
/// The longest path through followers that always run counts. An operation that belongs to a form
/// may have no such path, and then the shortest through its other followers counts.
fn least_tails(problem: &Problem, forms: &Forms) -> Vec<Cycle> {
    let always_runs = |operation: usize| forms.choice_of[operation].is_none();
    let mut tails = vec![0; problem.len()];
    for operation in (0..problem.len()).rev() {
        let own = problem.timing(operation).write + 1;
        let mut longest_certain = own;
        let mut shortest_optional = None;
        for &(follower, gap) in &problem.followers[operation] {
            let path = gap + tails[follower];
            if always_runs(follower) {
                longest_certain = longest_certain.max(path);
            } else if !always_runs(operation) {
                shortest_optional = Some(path.min(shortest_optional.unwrap_or(path)));
            }
        }
        tails[operation] = match shortest_optional {
            Some(path) if longest_certain == own => path,
            _ => longest_certain,
        };
    }
    tails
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
            if !needed_later[need] && candidate.issues[need].is_some() {
                waiting += 1;
            }
            needed_later[need] = true;
        }
        most = most.max(waiting);
    }
    most
}
