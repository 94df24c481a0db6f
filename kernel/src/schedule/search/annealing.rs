//! Simulated annealing, in which a move is judged by the whole schedule that it gives.

use super::rules::{ABSENT, Time};
use super::state::{Candidate, Search};

/// Energies are fixed-point numbers, in which this is one cycle.
const ONE_CYCLE: Time = 1024;
/// Added to the cycles of the slowest operation, so that quick units do not start cold.
const HEAT_FLOOR: usize = 16;
/// A trial is given up once it must end this many cycles later than its limit allows.
const GIVE_UP_MARGIN: Time = 2;

/// How boldly to anneal.
pub struct Annealing {
    /// The first temperature, as an energy for each cycle of the slowest operation.
    pub heat: usize,
    /// A move reaches this many places along the order, or half as often twice as many, and so on.
    pub reach: usize,
}

impl Annealing {
    /// Anneals for so much `work`, while the temperature falls linearly.
    pub fn run(&self, search: &mut Search, work: usize) {
        let kinds = search.rules.forward.kinds.iter();
        let slowest = kinds.map(|kind| kind.latency).max().unwrap_or(0);
        let hottest = (slowest.min(search.current.cycles as usize) + HEAT_FLOOR) * self.heat;
        let until = search.work + work;
        while search.goes_on_until(until) {
            let tails = least_tails(search);
            search.rewind();
            while search.has_room() && search.goes_on_until(until) {
                let temperature = 1 + hottest * (until - search.work) / work;
                let reach = 1 + search.random.decaying(self.reach);
                if search.draw_move(reach) {
                    // Drawing the rise first is the Metropolis rule, and lets a bad trial stop
                    // early.
                    let rise = search.random.decaying(temperature) as Time;
                    judge_move(search, &tails, rise);
                }
                search.advance();
            }
            // Where ports are crowded, justifying often undoes a tight packing that took long to
            // find.
            let kept = search.current.clone();
            search.justify();
            if energy(&kept) < energy(&search.current) {
                search.current = kept;
            }
        }
    }
}

/// The cycles plus the mean issue, which tells apart schedules of equal cycles.
pub fn energy(candidate: &Candidate) -> Time {
    energy_of(candidate.cycles, candidate.issue_sum, candidate.order.len())
}

fn energy_of(cycles: Time, issue_sum: Time, operations: usize) -> Time {
    cycles * ONE_CYCLE + issue_sum * ONE_CYCLE / operations.max(1) as Time
}

/// Keeps the drawn move if it raises the energy by at most `rise`, or gives the fewest cycles yet.
fn judge_move(search: &mut Search, tails: &[Time], rise: Time) {
    let most_cycles = search.current.cycles + rise / ONE_CYCLE + GIVE_UP_MARGIN;
    let operations = search.current.order.len();
    // Within the move's own stretch, the order that the tails were found for no longer holds.
    if !search.try_move(operations, |placed| {
        placed.beyond > 0 && placed.issue + tails[placed.operation] > most_cycles
    }) {
        return;
    }
    let (board, drawn) = (&search.board, &search.mover.drawn);
    let operations = operations + drawn.stretch.len() - (drawn.end - search.cursor);
    let limit = energy(&search.current) + rise;
    if energy_of(board.end, board.issue_sum, operations) <= limit || board.end < search.best.cycles
    {
        search.keep_move();
        search.take_totals();
    } else {
        search.undo_move();
    }
}

/// For each operation, the least cycles from its issue to the end while the order stays as it is.
fn least_tails(search: &mut Search) -> Vec<Time> {
    let mut tails = vec![ABSENT; search.current.issues.len()];
    search.board.clear();
    for &operation in search.current.order.iter().rev() {
        tails[operation] = search.board.place_on_lanes(&search.rules.backward, operation, &tails);
    }
    search.work += search.current.order.len();
    tails
}
