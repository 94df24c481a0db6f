//! Reorders a checked plan so that independent products stand together. Every operation stays.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::execute::plan::{Kind, Operation, Plan, Slot};

/// The same plan, with up to `lanes` independent products in each batch.
///
/// Each product of a batch but its last gets the kind `with_next`. The new order changes how long
/// each result lives, so the slots after the `registers` are given out again.
pub fn in_batches(plan: Plan, registers: usize, lanes: usize, with_next: Kind) -> Plan {
    // The operation that last wrote each slot.
    let mut producers = vec![None; plan.slots];
    let mut sources = Vec::with_capacity(plan.operations.len());
    for (at, operation) in plan.operations.iter().enumerate() {
        sources.push([operation.left, operation.right].map(|slot| producers[slot as usize]));
        producers[operation.result as usize] = Some(at);
    }
    let mut uses = vec![0; sources.len()];
    let kept = plan.results.iter().map(|&(_, slot)| producers[slot as usize]);
    for source in sources.iter().flatten().copied().chain(kept).flatten() {
        uses[source] += 1;
    }

    let mut operations: Vec<Operation> = Vec::with_capacity(sources.len());
    let (mut slots, mut free) = (registers, Vec::new());
    let mut positions = vec![0; sources.len()];
    let order = order(&plan.operations, &sources, lanes);
    for &(at, shares) in &order {
        let old = plan.operations[at];
        let slot_of =
            |source: Option<usize>| source.map(|producer| operations[positions[producer]].result);
        let [left, right] = sources[at].map(slot_of);
        // A batch reads all its operands before it writes, so a slot is free after its last read.
        for source in sources[at].into_iter().flatten() {
            uses[source] -= 1;
            if uses[source] == 0 {
                free.extend(slot_of(Some(source)));
            }
        }
        let result = free.pop().unwrap_or_else(|| {
            slots += 1;
            (slots - 1) as Slot
        });
        positions[at] = operations.len();
        let (left, right) = (left.unwrap_or(old.left), right.unwrap_or(old.right));
        let kind = if shares { with_next } else { old.kind };
        operations.push(Operation { kind, result, left, right });
    }

    let moved = |slot: Slot| producers[slot as usize].map(|at| operations[positions[at]].result);
    let results = plan.results.iter().map(|&(to, slot)| (to, moved(slot).unwrap_or(slot)));
    Plan {
        results: results.collect(),
        starts: order.iter().map(|&(at, _)| plan.starts[at]).collect(),
        writes: plan.writes.iter().map(|&(cycle, to, at)| (cycle, to, positions[at])).collect(),
        operations,
        slots,
        ..plan
    }
}

/// (operation, whether it shares a batch with the next). All else that is ready goes first, and
/// then the products with the longest chains of products after them.
fn order(
    operations: &[Operation],
    sources: &[[Option<usize>; 2]],
    lanes: usize,
) -> Vec<(usize, bool)> {
    let is_product = |at: usize| operations[at].kind == Kind::Multiply;
    let (mut heights, mut waiting) = (vec![0; sources.len()], vec![0; sources.len()]);
    // Linked lists of each result's readers, by 2·operation + side.
    let (mut first_read, mut next_read) =
        (vec![None; sources.len()], vec![None; 2 * sources.len()]);
    for at in (0..sources.len()).rev() {
        heights[at] += u32::from(is_product(at));
        for (side, source) in sources[at].into_iter().enumerate() {
            let Some(source) = source else { continue };
            heights[source] = heights[source].max(heights[at]);
            next_read[2 * at + side] = first_read[source].replace(2 * at + side);
            waiting[at] += 1;
        }
    }
    let mut order = Vec::with_capacity(sources.len());
    let mut ready: Vec<usize> = (0..sources.len()).filter(|&at| waiting[at] == 0).collect();
    let mut products = BinaryHeap::new();
    while order.len() < sources.len() {
        let done = order.len();
        for at in ready.drain(..) {
            match is_product(at) {
                true => products.push((heights[at], Reverse(at))),
                false => order.push((at, false)),
            }
        }
        if order.len() == done {
            let count = lanes.min(products.len());
            let batch = (1..=count).filter_map(|taken| Some((products.pop()?.1.0, taken < count)));
            order.extend(batch);
        }
        for &(at, _) in &order[done..] {
            for read in std::iter::successors(first_read[at], |&read| next_read[read]) {
                waiting[read / 2] -= 1;
                if waiting[read / 2] == 0 {
                    ready.push(read / 2);
                }
            }
        }
    }
    order
}
