//! The cheapest strategy of a walk of isogenies, by dynamic programming.

/// At [points already queued][leaves]: a subtree's best split. None if every strategy is infinite.
///
/// `costs` has a row of `length` − 1 doubles for each queue of one point or more: the cost of a
/// stage, by its multiplications. A subtree of n leaves starts with n − 1 multiplications whatever
/// its own splits, so the stage that leads into it is known from its size.
pub fn best(length: usize, costs: &[u8]) -> Option<Vec<Vec<usize>>> {
    let costs: Vec<f64> =
        costs.as_chunks().0.iter().map(|&cost| f64::from_ne_bytes(cost)).collect();
    // The total of a subtree by its leaves. With a full queue, only a single leaf can be done.
    let mut full = vec![f64::INFINITY; length + 1];
    full[1] = 0.0;
    let (mut totals, mut best) = (full.clone(), Vec::new());
    for stage in costs.rchunks((length - 1).max(1)) {
        let (deeper, mut splits) =
            (std::mem::replace(&mut totals, full.clone()), vec![1; length + 1]);
        for size in 2..=length {
            for split in 1..size {
                // The first subtree is walked with one more point in the queue.
                let total = deeper[size - split] + stage[split - 1] + totals[split];
                if total < totals[size] {
                    (totals[size], splits[size]) = (total, split);
                }
            }
        }
        best.insert(0, splits);
    }
    totals[length].is_finite().then_some(best)
}
