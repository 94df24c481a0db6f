//! Simulated annealing over the order in which operations are placed, and over their forms.
//!
//! It computes in integers alone, so that a seed gives the same schedule on every platform.

use std::cmp::Reverse;

use super::board::{Board, Rules};
use super::forms::Forms;
use super::list;
use super::problem::{Cycle, Problem};
use super::random::Random;

/// Energies count this part of a cycle.
const UNIT: usize = 1024;
/// Lanes that are busy for at most this long are booked cycle by cycle, in any order.
const BRIEF_INTERVAL: Cycle = 8;
/// A move reaches this many places along the order, or half as often twice as many, and so on.
const REACH: usize = 20;
const SPARE_REGISTERS: usize = 16;
const FLIP_PERCENT: usize = 25;
/// The first temperature, in `UNIT`s for each cycle of the slowest operation.
const HEAT: usize = 8;

#[derive(Clone, Default)]
struct Candidate {
    picked: Vec<bool>,
    /// The operations that run. Each follows all that it needs.
    order: Vec<usize>,
    issues: Vec<Option<Cycle>>,
    cycles: Cycle,
    /// The cycles plus the mean issue, which tells apart schedules of equal cycles.
    energy: usize,
}

pub fn schedule(
    problem: &Problem,
    forms: &Forms,
    steps: usize,
    seed: u64,
) -> (Vec<bool>, Vec<Option<Cycle>>) {
    let starts = [false, true].map(|second| listed(problem, forms, second));
    let mut best = starts[usize::from(starts[1].cycles < starts[0].cycles)].clone();
    if problem.len() > 1 {
        let booked = with_brief_lanes_booked(problem);
        let mut search = Search::new(&booked, forms, seed);
        search.start(&starts);
        search.anneal(steps);
        if search.best.cycles < best.cycles {
            best = search.best;
        }
    }
    (best.picked, best.issues)
}

/// The list schedule with every choice in the same form.
fn listed(problem: &Problem, forms: &Forms, second: bool) -> Candidate {
    let picked = vec![second; forms.len()];
    let live = forms.live(&picked);
    let mut order: Vec<usize> = (0..problem.len()).filter(|&at| live[at]).collect();
    let part = problem.restricted(&order);
    let cycles = list::schedule(&part, &part.path_lengths());
    let mut issues = vec![None; problem.len()];
    for (&at, &cycle) in order.iter().zip(&cycles) {
        issues[at] = Some(cycle);
    }
    order.sort_by_key(|&at| issues[at]);
    Candidate { picked, order, issues, cycles: part.cycles(&cycles), energy: 0 }
}

fn with_brief_lanes_booked(problem: &Problem) -> Problem {
    let (mut booked, lanes) = (problem.clone(), problem.lanes);
    if let (1, ..=BRIEF_INTERVAL, Ok(count)) =
        (lanes.phases, lanes.interval, lanes.count.try_into())
    {
        for timing in booked.timings.iter_mut().filter(|timing| timing.takes_lane) {
            timing
                .holds
                .extend((0..lanes.interval).map(|offset| (problem.capacities.len(), offset)));
            timing.takes_lane = false;
        }
        booked.capacities.push(count);
    }
    booked
}

/// The most results that wait for a later operation at one place of the order.
fn most_waiting(problem: &Problem, order: &[usize], issues: &[Option<Cycle>]) -> usize {
    let mut needed = vec![false; problem.len()];
    let (mut waiting, mut most) = (0, 0);
    for &at in order.iter().rev() {
        waiting -= usize::from(needed[at]);
        for &(need, _) in &problem.needs[at] {
            waiting += usize::from(!needed[need] && issues[need].is_some());
            needed[need] = true;
        }
        most = most.max(waiting);
    }
    most
}

struct Search<'a> {
    problem: &'a Problem,
    rules: Rules<'a>,
    forms: &'a Forms,
    random: Random,
    /// For each operation, the least cycles from its issue to the end, whatever the forms.
    tails: Vec<Cycle>,
    current: Candidate,
    trial: Candidate,
    best: Candidate,
    /// Moves sweep along the order, so that `prefix` can keep its first `cursor` operations placed.
    cursor: usize,
    prefix: Board,
    board: Board,
    marks: Vec<bool>,
}

impl<'a> Search<'a> {
    fn new(problem: &'a Problem, forms: &'a Forms, seed: u64) -> Self {
        let mut tails = vec![0; problem.len()];
        for at in (0..problem.len()).rev() {
            let own = problem.timing(at).write + 1;
            let (mut certain, mut optional) = (own, Cycle::MAX);
            for &(next, gap) in &problem.followers[at] {
                match forms.choice_of[next] {
                    None => certain = certain.max(gap + tails[next]),
                    Some(_) if forms.choice_of[at].is_some() => {
                        optional = optional.min(gap + tails[next])
                    }
                    Some(_) => {}
                }
            }
            tails[at] = if certain == own && optional != Cycle::MAX { optional } else { certain };
        }
        Self {
            problem,
            rules: Rules::new(problem),
            forms,
            random: Random(seed),
            tails,
            current: Candidate { energy: usize::MAX, ..Candidate::default() },
            trial: Candidate::default(),
            best: Candidate { cycles: Cycle::MAX, ..Candidate::default() },
            cursor: 0,
            prefix: Board::default(),
            board: Board::default(),
            marks: vec![false; problem.len()],
        }
    }

    /// Begins at the best of the list schedules' orders and of their orders by urgency.
    fn start(&mut self, listed: &[Candidate]) {
        let urgency = self.problem.path_lengths();
        for start in listed {
            let mut urgent = start.order.clone();
            urgent.sort_by_key(|&at| Reverse(urgency[at]));
            // Putting off all that can wait may leave hundreds of values waiting in registers.
            let frugal = most_waiting(self.problem, &urgent, &start.issues)
                <= most_waiting(self.problem, &start.order, &start.issues) + SPARE_REGISTERS;
            for order in [Some(start.order.clone()), frugal.then_some(urgent)].into_iter().flatten()
            {
                self.trial = Candidate { order, ..start.clone() };
                self.judge(0, self.current.energy);
            }
        }
    }

    fn anneal(&mut self, steps: usize) {
        let heat = self.problem.timings.iter().map(|one| one.write).max().unwrap_or(0);
        let heat = (heat.min(self.current.cycles) + 16) * HEAT;
        for step in 0..steps {
            self.advance();
            self.trial.picked.clone_from(&self.current.picked);
            self.trial.order.clone_from(&self.current.order);
            self.trial.issues.clone_from(&self.current.issues);
            let reach = 1 + self.random.decaying(REACH);
            let far = (self.cursor + reach).min(self.current.order.len() - 1);
            match self.random.below(100) {
                roll if roll < FLIP_PERCENT && self.forms.len() > 0 => self.flip(far),
                roll => self.shift(far, roll % 2 == 0),
            }
            let pairs = self.trial.order.iter().zip(&self.current.order);
            let same = pairs.take_while(|(new, old)| new == old).count();
            let temperature = 1 + heat * (steps - step) / steps;
            let limit = self.current.energy + self.random.decaying(temperature);
            if same < self.current.order.len() {
                self.judge(same, limit);
            }
        }
    }

    fn advance(&mut self) {
        if self.cursor + 2 >= self.current.order.len() {
            return self.rewind();
        }
        self.prefix.place(&self.rules, self.current.order[self.cursor], &mut self.current.issues);
        self.cursor += 1;
    }

    fn rewind(&mut self) {
        self.prefix.copy_from(&Board::default());
        self.cursor = 0;
    }

    /// Places the trial, whose first `same` operations are the current ones, and takes it if its
    /// energy is within `limit`.
    fn judge(&mut self, same: usize, limit: usize) {
        let resumes = same >= self.cursor;
        let empty = Board::default();
        self.board.copy_from(if resumes { &self.prefix } else { &empty });
        // The mean issue hardly moves in one step, so a trial that runs late is given up early.
        let mean = self.current.energy.saturating_sub(self.current.cycles * UNIT);
        let most_cycles = if limit == usize::MAX { limit } else { (limit - mean) / UNIT + 2 };
        for &at in &self.trial.order[if resumes { self.cursor } else { 0 }..] {
            let issue = self.board.place(&self.rules, at, &mut self.trial.issues);
            if issue + self.tails[at] > most_cycles {
                return;
            }
        }
        self.trial.cycles = self.board.end;
        self.trial.energy =
            self.board.end * UNIT + self.board.total * UNIT / self.trial.order.len();
        if self.trial.cycles < self.best.cycles {
            self.best.clone_from(&self.trial);
        }
        if self.trial.energy <= limit {
            std::mem::swap(&mut self.current, &mut self.trial);
            if !resumes {
                self.rewind();
            }
        }
    }

    /// Between the cursor and `far`, moves the last operation first with all that it needs, or
    /// the first one last with all that needs it.
    fn shift(&mut self, far: usize, earlier: bool) {
        let window = &self.current.order[self.cursor..=far];
        let (marks, problem) = (&mut self.marks, self.problem);
        let linked =
            |marks: &[bool], edges: &[(usize, Cycle)]| edges.iter().any(|edge| marks[edge.0]);
        if earlier {
            marks[window[window.len() - 1]] = true;
            for &at in window.iter().rev().skip(1) {
                marks[at] = linked(marks, &problem.followers[at]);
            }
        } else {
            marks[window[0]] = true;
            for &at in &window[1..] {
                marks[at] = linked(marks, &problem.needs[at]);
            }
        }
        self.trial.order[self.cursor..=far].sort_by_key(|&at| marks[at] != earlier);
        for &at in window {
            marks[at] = false;
        }
    }

    /// Changes the next choice from `far` on. Its new operations take the place of its slowest.
    fn flip(&mut self, far: usize) {
        let (order, problem) = (&self.current.order, self.problem);
        let mut round = order[far..].iter().chain(&order[..far]);
        let Some(choice) = round.find_map(|&at| self.forms.choice_of[at]) else { return };
        let second = self.current.picked[choice];
        let old = self.forms.operations(choice, second);
        let slowest = old.iter().max_by_key(|&&at| problem.timing(at).write);
        self.trial.picked[choice] = !second;
        let mut unplaced = self.forms.live(&self.trial.picked);
        for (issue, live) in self.trial.issues.iter_mut().zip(&unplaced) {
            *issue = issue.filter(|_| *live);
        }
        self.trial.order.clear();
        let new = self.forms.operations(choice, !second);
        for at in order {
            if Some(at) == slowest {
                for &one in new
                    .iter()
                    .filter(|&&one| problem.timing(one).write >= problem.timing(*at).write)
                {
                    append(problem, one, &mut unplaced, &mut self.trial.order);
                }
            }
            append(problem, *at, &mut unplaced, &mut self.trial.order);
        }
        for &one in new {
            append(problem, one, &mut unplaced, &mut self.trial.order);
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
