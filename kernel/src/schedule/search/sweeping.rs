//! Sweeps, in which a move is judged by the next few operations alone.
//!
//! In a long routine, one move reshuffles the ports of all that follows, and that noise drowns
//! what the move itself gained. So a sweep looks only a fixed number of operations ahead. It asks
//! how late they are against the schedule packed towards its end, and lowers the sum of a penalty
//! that grows steeply with lateness. A trial then costs the same in a routine of any length.

use super::board::Board;
use super::rules::Time;
use super::state::Search;

/// A move is judged by so many operations from the cursor on.
const LOOKAHEAD: usize = 32;
/// As `Annealing::reach`, but a shift always leaves a quarter of the lookahead to judge it by.
const REACH: usize = 16;
/// The work of one trial, roughly.
const WORK_OF_A_TRIAL: usize = 25;
/// The most trials at one place of the order. Further work goes into further sweeps.
const MOST_TRIALS: usize = 3;
/// A trial is not given up before it is so many places past its move.
const GRACE: usize = 4;
/// After that, it is given up once it has added the penalty divided by this.
const HOPELESS_DIVISOR: i64 = 16;

/// The penalty tells apart operations that are up to this many cycles early or late.
const SPAN: usize = 256;
/// By lateness plus `SPAN`. Each cycle adds a sixteenth.
const PENALTIES: [i64; 2 * SPAN] = {
    let mut penalties = [64; 2 * SPAN];
    let mut late = 1;
    while late < 2 * SPAN {
        penalties[late] = penalties[late - 1] * 17 / 16;
        late += 1;
    }
    penalties
};

/// Sweeps for about so much `work`.
pub fn run(search: &mut Search, work: usize) {
    let until = search.work + work;
    let trials = (work / WORK_OF_A_TRIAL).min(MOST_TRIALS * search.current.order.len());
    // The last sweep is not begun if most of it would lie beyond the budget.
    while trials > 0 && search.goes_on_until(until - trials * WORK_OF_A_TRIAL / 2) {
        sweep(search, trials);
    }
}

/// Goes once through the order, with so many trials spread evenly along it.
pub fn sweep(search: &mut Search, trials: usize) {
    let tails = search.order_by_urgency();
    let mut sweep = Sweep {
        deadlines: deadlines(search, &tails),
        front: Board::default(),
        horizon: 0,
        penalty: 0,
    };
    let (places, mut tried) = (search.current.order.len(), 0);
    search.rewind();
    while search.has_room() {
        sweep.extend(search, search.cursor + LOOKAHEAD);
        if tried * places < trials * (search.cursor + 1) {
            tried += 1;
            let reach = 1 + search.random.decaying(REACH) % (LOOKAHEAD * 3 / 4);
            if search.draw_move(reach) {
                sweep.judge_move(search);
            }
        } else {
            let passed = search.current.order[search.cursor];
            sweep.penalty -= penalty(sweep.deadlines[passed], search.current.issues[passed]);
            search.advance();
        }
    }
    sweep.extend(search, usize::MAX);
    search.board = sweep.front;
    search.take_totals();
}

/// For each operation, its issue in the schedule packed towards its end.
///
/// Those of a form have none, so that a trial has the same terms as the candidate that it is held
/// against.
fn deadlines(search: &Search, tails: &[Time]) -> Vec<Option<Time>> {
    let deadline = |(operation, tail): (usize, &Time)| {
        search.forms.users(operation).is_empty().then(|| search.current.cycles - tail)
    };
    tails.iter().enumerate().map(deadline).collect()
}

#[inline(always)]
fn penalty(deadline: Option<Time>, issue: Time) -> i64 {
    let late = |deadline: Time| (issue - deadline + SPAN as Time).clamp(0, 2 * SPAN as Time - 1);
    deadline.map_or(0, |deadline| PENALTIES[late(deadline) as usize])
}

/// One sweep. The current candidate's issues hold only up to its horizon.
struct Sweep {
    deadlines: Vec<Option<Time>>,
    /// The operations before the horizon, placed.
    front: Board,
    /// A place in the order.
    horizon: usize,
    /// Of the operations from the cursor to the horizon.
    penalty: i64,
}

impl Sweep {
    /// Moves the horizon out to this place, if it is not there yet.
    fn extend(&mut self, search: &mut Search, horizon: usize) {
        let current = &mut search.current;
        while self.horizon < horizon.min(current.order.len()) {
            let operation = current.order[self.horizon];
            let issue = self.front.place(&search.rules.forward, operation, &current.issues);
            current.issues[operation] = issue;
            self.penalty += penalty(self.deadlines[operation], issue);
            self.horizon += 1;
            search.work += 1;
        }
    }

    /// Keeps the drawn move if it adds no penalty, nor cycles once the end is in sight.
    fn judge_move(&mut self, search: &mut Search) {
        self.extend(search, search.mover.drawn.end);
        let (mut added, hopeless) = (0, self.penalty / HOPELESS_DIVISOR);
        if !search.try_move(self.horizon, |placed| {
            let deadline = self.deadlines[placed.operation];
            added += penalty(deadline, placed.issue) - penalty(deadline, placed.before);
            placed.beyond > GRACE && added > hopeless
        }) {
            return;
        }
        let unseen = search.current.order.len() - self.horizon;
        if added > 0 || (unseen == 0 && search.board.end > self.front.end) {
            return search.undo_move();
        }
        search.keep_move();
        std::mem::swap(&mut self.front, &mut search.board);
        self.horizon = search.current.order.len() - unseen;
        self.penalty += added;
    }
}
