//! A problem in the form that makes placing an operation quick, forwards or backwards in time.
//!
//! The board keeps one row of bits for each kind of operation, with the cycles in which that kind
//! can no longer issue. Finding a cycle is then one look at one row. Taking it sets the bits that
//! are worked out here, which are the collision vectors of the kinds' reservation tables.

use crate::schedule::problem::{Cycle, Lanes, Problem};

/// A cycle, signed so that the search can subtract freely.
pub type Time = i64;
/// The issue of an operation that does not run. It is so early that nothing waits for it.
pub const ABSENT: Time = Time::MIN / 2;
/// The cycles in one word of a row.
pub const WORD: usize = u64::BITS as usize;

/// Few operations need more than so many others.
pub const FIRST_NEEDS: usize = 2;

/// (the other operation, the least distance between the two issues)
pub type Edge = (usize, Time);

/// Bits to set in one row. The mask's lowest bit lies `start` bits past the issue.
pub struct Stamp {
    pub row: usize,
    pub start: usize,
    pub mask: u64,
}

/// A hold on a resource of several units. All but the last unit have a row of their own.
pub struct SharedHold {
    pub unit_rows: std::ops::Range<usize>,
    pub offset: Cycle,
    /// What it blocks if it takes the last unit.
    pub when_full: Vec<Stamp>,
}

/// What one kind of operation takes.
pub struct Kind {
    /// What it always blocks, by its holds on resources of one unit.
    pub stamps: Vec<Stamp>,
    pub shared: Vec<SharedHold>,
    pub takes_lane: bool,
    /// The cycles from its issue to its write.
    pub latency: Cycle,
}

/// One operation, as a direction of time sees it.
pub struct Operation {
    /// Its place in `Rules::kinds`, which is also its row.
    pub kind: usize,
    /// The operations that must be placed before it.
    pub needs: Box<[Edge]>,
    /// The first of those, filled up with edges that never bind. A loop of a fixed length has no
    /// branch to mispredict, which makes the whole search quicker.
    pub first_needs: [Edge; FIRST_NEEDS],
    /// Its earliest issue.
    pub release: Time,
    /// The least cycles from its issue to the end.
    pub finish: Time,
}

/// All that placement needs to know, for one direction of time.
pub struct Rules {
    pub operations: Vec<Operation>,
    pub kinds: Vec<Kind>,
    pub lanes: Lanes,
    /// The least cycles between one turn on the lanes and the next.
    pub spacing: Time,
    /// Of 64 cycles that begin in a turn's phase, those that have that phase.
    pub in_phase: u64,
    /// The board's rows. There are none if the lanes are all that operations share.
    pub rows: usize,
    /// A kind's row holds cycle c at bit c + `lead`, as an operation also blocks earlier cycles.
    pub lead: Cycle,
    /// How many words past the one that it looks at first a placement may touch.
    pub margin: usize,
}

/// The same problem from its first cycle on, and mirrored, from its last cycle back.
///
/// In the mirror, an operation's issue is the number of cycles from its real issue to the end.
pub struct BothWays {
    pub forward: Rules,
    pub backward: Rules,
}

impl BothWays {
    /// The rules of a problem whose every operation may start at once, and ends with its write.
    pub fn of(problem: &Problem) -> Self {
        let finishes: Vec<Cycle> =
            (0..problem.len()).map(|operation| problem.timing(operation).write + 1).collect();
        Self::with_margins(problem, &vec![0; problem.len()], &finishes, 0)
    }

    /// Each operation issues at least `before` cycles from the start, and `after` from the end.
    pub fn with_margins(
        problem: &Problem,
        before: &[Cycle],
        after: &[Cycle],
        spacing: Cycle,
    ) -> Self {
        // A kind that no operation has gets no holds, so that a slow idle unit costs nothing.
        let holds_of = |kind: usize| match problem.kinds.contains(&kind) {
            true => problem.timings[kind].holds.clone(),
            false => Vec::new(),
        };
        let holds: Vec<_> = (0..problem.timings.len()).map(holds_of).collect();
        let lead = holds.iter().flatten().map(|&(_, offset)| offset).max().unwrap_or(0);
        let mirror = |holds: &Vec<(usize, Cycle)>| {
            holds.iter().map(|&(resource, offset)| (resource, lead - offset)).collect()
        };
        let mirrored: Vec<_> = holds.iter().map(mirror).collect();

        let rules = |holds, edges: &[Vec<(usize, Cycle)>], release: &[Cycle], finish: &[Cycle]| {
            let operation = |at: usize| Operation {
                kind: problem.kinds[at],
                needs: edges[at].iter().map(|&(other, gap)| (other, gap as Time)).collect(),
                first_needs: std::array::from_fn(|place| {
                    edges[at].get(place).map_or((at, ABSENT), |&(other, gap)| (other, gap as Time))
                }),
                release: release[at] as Time,
                finish: finish[at] as Time,
            };
            let (kinds, rows) = lay_out_rows(problem, holds, lead);
            let phases = (0..WORD).step_by(problem.lanes.phases);
            Rules {
                operations: (0..problem.len()).map(operation).collect(),
                kinds,
                lanes: problem.lanes,
                spacing: spacing as Time,
                in_phase: phases.fold(0, |mask, bit| mask | 1 << bit),
                rows,
                lead,
                margin: (lead / WORD + 4) * rows,
            }
        };
        Self {
            forward: rules(&holds, &problem.needs, before, after),
            backward: rules(&mirrored, &problem.followers, after, before),
        }
    }
}

impl Rules {
    /// What this operation's kind takes.
    #[inline]
    pub fn kind(&self, operation: usize) -> &Kind {
        &self.kinds[self.operations[operation].kind]
    }
}

/// The kinds with these (resource, offset) `holds`, and the number of rows that they use.
fn lay_out_rows(
    problem: &Problem,
    holds: &[Vec<(usize, Cycle)>],
    lead: Cycle,
) -> (Vec<Kind>, usize) {
    let mut rows = holds.len();
    let mut unit_rows = Vec::new();
    for &capacity in &problem.capacities {
        let first = rows;
        rows += usize::from(capacity).saturating_sub(1);
        unit_rows.push(first..rows);
    }
    // If a resource is full at `offset`, a kind that holds it at `own` cannot issue at the
    // difference.
    let blocked_by = |&(resource, offset): &(usize, Cycle)| {
        holds.iter().enumerate().flat_map(move |(row, others)| {
            let same = others.iter().filter(move |&&(other, _)| other == resource);
            same.map(move |&(_, own)| (row, lead + offset - own))
        })
    };
    let kinds = holds.iter().zip(&problem.timings).map(|(holds, timing)| {
        let (single, shared): (Vec<_>, Vec<_>) =
            holds.iter().partition(|&&(resource, _)| unit_rows[resource].is_empty());
        let shared_hold = |hold: &(usize, Cycle)| SharedHold {
            unit_rows: unit_rows[hold.0].clone(),
            offset: hold.1,
            when_full: stamps(blocked_by(hold)),
        };
        Kind {
            stamps: stamps(single.iter().flat_map(blocked_by)),
            shared: shared.iter().map(shared_hold).collect(),
            takes_lane: timing.takes_lane,
            latency: timing.write,
        }
    });
    let is_free = holds.iter().all(Vec::is_empty) && problem.lanes.phases == 1;
    (kinds.collect(), if is_free { 0 } else { rows })
}

/// As few stamps as set these (row, bit) pairs.
fn stamps(bits: impl Iterator<Item = (usize, usize)>) -> Vec<Stamp> {
    let mut bits: Vec<_> = bits.collect();
    bits.sort_unstable();
    let mut stamps: Vec<Stamp> = Vec::new();
    for (row, bit) in bits {
        match stamps.last_mut() {
            Some(last) if last.row == row && bit - last.start < WORD => {
                last.mask |= 1 << (bit - last.start);
            }
            _ => stamps.push(Stamp { row, start: bit, mask: 1 }),
        }
    }
    stamps
}
