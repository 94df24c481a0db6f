//! A routine's operations, their order, and what each holds.

/// A clock cycle, counted from the routine's first, or a number of cycles.
pub type Cycle = usize;

/// One kind of operation. Offsets count from the cycle in which it issues.
#[derive(Clone)]
pub struct Timing {
    /// (resource, offset)
    pub holds: Vec<(usize, Cycle)>,
    /// The offset at which the result is written.
    pub write: Cycle,
    /// Whether it takes a turn on the `Lanes`, as a product does.
    pub takes_lane: bool,
}

/// Units used in turn: use `n` issues at a cycle equal to `n` modulo `phases`, and at least
/// `interval` after use `n - count`.
#[derive(Clone, Copy)]
pub struct Lanes {
    pub count: usize,
    pub interval: Cycle,
    pub phases: Cycle,
}

impl Lanes {
    /// The first cycle from `cycle` on that has the phase of use `turn`.
    pub fn align(&self, cycle: Cycle, turn: usize) -> Cycle {
        if self.phases.is_power_of_two() {
            return cycle + (turn.wrapping_sub(cycle) & (self.phases - 1));
        }
        cycle + (turn % self.phases + self.phases - cycle % self.phases) % self.phases
    }
}

/// One routine to schedule. Operations are numbered so that each follows all that it needs.
#[derive(Clone)]
pub struct Problem {
    pub timings: Vec<Timing>,
    /// How many there are of each resource.
    pub capacities: Vec<u8>,
    pub lanes: Lanes,
    /// For each operation, its place in `timings`.
    pub kinds: Vec<usize>,
    /// For each operation: (earlier operation, the least distance between their issues).
    pub needs: Vec<Vec<(usize, Cycle)>>,
    /// The same edges as `needs`, listed at the earlier operation.
    pub followers: Vec<Vec<(usize, Cycle)>>,
}

impl Problem {
    /// Checks the tables. An edge is (earlier operation, later one, the least distance between
    /// them).
    pub fn new(
        timings: Vec<Timing>,
        capacities: Vec<u8>,
        lanes: Lanes,
        kinds: Vec<usize>,
        edges: &[(usize, usize, Cycle)],
    ) -> Result<Self, &'static str> {
        if kinds.iter().any(|&kind| kind >= timings.len()) {
            return Err("an operation has no timing");
        }
        let exists = |hold: &(usize, Cycle)| capacities.get(hold.0).is_some_and(|&count| count > 0);
        if !timings.iter().flat_map(|timing| &timing.holds).all(exists) {
            return Err("an operation holds a resource that does not exist");
        }
        if lanes.count == 0 || lanes.phases == 0 {
            return Err("a machine has at least one lane and one phase");
        }
        let mut needs = vec![Vec::new(); kinds.len()];
        let mut followers = needs.clone();
        for &(first, then, distance) in edges {
            if first >= then || then >= kinds.len() || distance == 0 {
                return Err("an edge leads forward, in position and in time");
            }
            needs[then].push((first, distance));
            followers[first].push((then, distance));
        }
        Ok(Self { timings, capacities, lanes, kinds, needs, followers })
    }

    /// The number of operations.
    pub fn len(&self) -> usize {
        self.kinds.len()
    }

    /// The timing of this operation's kind.
    pub fn timing(&self, operation: usize) -> &Timing {
        &self.timings[self.kinds[operation]]
    }

    /// The cycles of a schedule: up to its last write, and that one.
    pub fn cycles(&self, issues: &[Cycle]) -> Cycle {
        let ends = issues.iter().enumerate().map(|(at, issue)| issue + self.timing(at).write + 1);
        ends.max().unwrap_or(0)
    }

    /// The problem of these operations alone, given in rising order.
    pub fn restricted(&self, kept: &[usize]) -> Self {
        let renumber = |edges: &[Vec<(usize, Cycle)>]| {
            let edge =
                |&(other, gap): &(usize, Cycle)| Some((kept.binary_search(&other).ok()?, gap));
            kept.iter().map(|&at| edges[at].iter().filter_map(edge).collect()).collect()
        };
        Self {
            timings: self.timings.clone(),
            capacities: self.capacities.clone(),
            lanes: self.lanes,
            kinds: kept.iter().map(|&at| self.kinds[at]).collect(),
            needs: renumber(&self.needs),
            followers: renumber(&self.followers),
        }
    }

    /// For each operation, its issue if nothing is shared.
    pub fn earliest_issues(&self) -> Vec<Cycle> {
        let mut issues = vec![0; self.len()];
        for operation in 0..self.len() {
            let needs = self.needs[operation].iter();
            issues[operation] = needs.fold(0, |cycle, &(need, gap)| cycle.max(issues[need] + gap));
        }
        issues
    }

    /// For each operation, the cycles from its issue to the routine's end if nothing is shared.
    pub fn path_lengths(&self) -> Vec<Cycle> {
        let mut lengths = vec![0; self.len()];
        for operation in (0..self.len()).rev() {
            let own = self.timing(operation).write + 1;
            let through = self.followers[operation].iter();
            lengths[operation] =
                through.fold(own, |longest, &(next, gap)| longest.max(gap + lengths[next]));
        }
        lengths
    }
}
