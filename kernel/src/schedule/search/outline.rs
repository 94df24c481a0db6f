//! A search over the products alone, which finds the rough shape of a schedule.
//!
//! With slow multipliers, the best schedule often saves a whole round of the lanes, by an order of
//! the products that is many moves away. An outline keeps only the operations that take a lane. The
//! others become distances between them, and the ports a least spacing. It is several times
//! smaller and has no noise from the ports, so annealing gets much further on it.

use std::cmp::Reverse;

use super::annealing::Annealing;
use super::rules::{BothWays, Time};
use super::state::{Candidate, Search};
use super::sweeping;
use crate::schedule::forms::Forms;
use crate::schedule::problem::{Cycle, Lanes, Problem, Timing};

const ANNEALING: Annealing = Annealing { heat: 24, reach: 6 };
/// The work of one round, for each product.
const WORK_FOR_A_PRODUCT: usize = 600;
/// A round also gets the whole budget divided by this.
const BUDGET_DIVISOR: usize = 20;
/// An outline is filled in if it saves the routine's cycles divided by this.
const PROMISING_DIVISOR: Time = 200;
/// The stage ends after this many outlines that save less.
const MOST_FAILURES: usize = 5;
/// No one guess at the ports' delays suits every routine, so each round draws its own: the cycles
/// that an addition waits, and the spacing of products in percent of the ports' mean load.
const WAITS: std::ops::Range<usize> = 2..6;
const SPACING_PERCENT: std::ops::Range<usize> = 80..111;
/// An outline that is filled in gets a sweep with so many trials for each operation.
const TRIALS: usize = 2;

/// Anneals outlines for about so much `work`, and goes on from each that proves better.
pub fn run(search: &mut Search, problem: &Problem, work: usize) {
    let products: Vec<usize> =
        (0..problem.len()).filter(|&operation| problem.timing(operation).takes_lane).collect();
    if products.len() <= problem.lanes.count.max(2) {
        return;
    }
    let forms = search.forms.restricted(&products);
    let round = work.min(WORK_FOR_A_PRODUCT * products.len() + work / BUDGET_DIVISOR);
    let (until, mut failures) = (search.work + work, 0);
    while failures < MOST_FAILURES && search.goes_on_until(until) {
        let wait = search.random.within(WAITS);
        let percent = search.random.within(SPACING_PERCENT);
        let in_outline = |operation: &usize| products.binary_search(operation).ok();
        let order: Vec<usize> = search.current.order.iter().filter_map(in_outline).collect();
        let spacing = busiest_load(problem, &search.current) * percent / 100 / order.len().max(1);
        let rules = outline(problem, search.forms, &products, wait, spacing.max(1));

        let mut rough = Search::new(&rules, &forms, search.random.below(usize::MAX) as u64);
        rough.start_from(search.current.picked.clone(), order);
        let before = rough.current.cycles;
        ANNEALING.run(&mut rough, round);
        search.work += rough.work + problem.len();
        if (before - rough.best.cycles) * PROMISING_DIVISOR < before {
            failures += 1;
            continue;
        }

        let kept = search.current.clone();
        let order = filled_in(problem, search.forms, &products, &rough.best);
        search.start_from(rough.best.picked, order);
        search.justify();
        sweeping::sweep(search, (TRIALS * problem.len()).min(round));
        if kept.cycles < search.current.cycles {
            search.current = kept;
        }
    }
}

/// The cycles that the candidate's operations keep the busiest resource full.
fn busiest_load(problem: &Problem, candidate: &Candidate) -> Cycle {
    let mut holds = vec![0; problem.capacities.len()];
    for &operation in &candidate.order {
        problem.timing(operation).holds.iter().for_each(|&(resource, _)| holds[resource] += 1);
    }
    let loads = holds.iter().zip(&problem.capacities);
    loads.map(|(holds, &units)| holds / usize::from(units.max(1))).max().unwrap_or(0)
}

/// The rules of `products` alone, if each of the other operations takes `wait` cycles longer.
fn outline(
    problem: &Problem,
    forms: &Forms,
    products: &[usize],
    wait: Cycle,
    spacing: Cycle,
) -> BothWays {
    let is_product = |operation: usize| problem.timing(operation).takes_lane;
    // For each operation, the (product, distance) pairs that its followers inherit, and its
    // release.
    let mut sources: Vec<Vec<(usize, Cycle)>> = Vec::new();
    let mut releases: Vec<Cycle> = Vec::new();
    let (mut edges, mut before, mut after) = (Vec::new(), Vec::new(), Vec::new());
    for operation in 0..problem.len() {
        let (mut own, mut release) = (Vec::new(), 0);
        for &(need, gap) in &problem.needs[operation] {
            // A gap of one only keeps an order. It is no wait for a result.
            let gap = if is_product(need) || gap == 1 { gap } else { gap + wait };
            own.extend(sources[need].iter().map(|&(product, distance)| (product, distance + gap)));
            release = release.max(if is_product(need) { 0 } else { releases[need] + gap });
        }
        own.sort_unstable_by_key(|&(product, distance)| (product, Reverse(distance)));
        own.dedup_by_key(|&mut (product, _)| product);

        let finish = problem.timing(operation).write + 1;
        let feeds_product = problem.followers[operation].iter().any(|&(next, _)| is_product(next));
        if is_product(operation) {
            let number = before.len();
            edges.extend(own.iter().map(|&(product, distance)| (product, number, distance)));
            before.push(release);
            after.push(finish);
            own = vec![(number, 0)];
        } else if forms.users(operation).is_empty() || feeds_product {
            own.iter().for_each(|&(at, distance)| after[at] = after[at].max(distance + finish));
        } else {
            // An edge through this operation would hold in the other form too, where it does not
            // run.
            own.clear();
        }
        sources.push(own);
        releases.push(release);
    }
    let timing = Timing { holds: Vec::new(), ..problem.timing(products[0]).clone() };
    let lanes = Lanes { phases: 1, ..problem.lanes };
    let rough = Problem::new(vec![timing], Vec::new(), lanes, vec![0; products.len()], &edges)
        .expect("the outline of a valid problem is valid");
    BothWays::with_margins(&rough, &before, &after, spacing)
}

/// An order of all that runs: the products as in `rough`, and the others when those need them.
fn filled_in(
    problem: &Problem,
    forms: &Forms,
    products: &[usize],
    rough: &Candidate,
) -> Vec<usize> {
    let runs = forms.live(&rough.picked);
    let mut order: Vec<usize> = (0..problem.len()).filter(|&operation| runs[operation]).collect();
    let mut latest = vec![Time::MAX; problem.len()];
    for &operation in order.iter().rev() {
        let followers = problem.followers[operation].iter();
        latest[operation] = match products.binary_search(&operation) {
            Ok(product) => {
                followers.map(|&(next, _)| latest[next] - 1).fold(rough.issues[product], Time::min)
            }
            Err(_) => {
                let last = rough.cycles - problem.timing(operation).write as Time;
                followers.map(|&(next, gap)| latest[next] - gap as Time).fold(last, Time::min)
            }
        };
    }
    order.sort_by_key(|&operation| latest[operation]);
    order
}
