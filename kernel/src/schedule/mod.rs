//! Schedulers for one routine on a machine given as reservation tables.

mod bounds;
mod forms;
mod greedy;
mod list;
mod problem;
mod random;
mod registers;
mod search;
mod splits;
mod timeline;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use crate::binding::{Handle, export};
use forms::{Choice, Forms};
use problem::{Cycle, Lanes, Problem, Timing};

type TimingTable = (Vec<(usize, Cycle)>, Cycle, bool);
type LaneTable = (usize, Cycle, Cycle);
type Edge = (usize, usize, Cycle);
/// (timings, capacities, lanes, kinds, edges)
type Tables = (Vec<TimingTable>, Vec<u8>, LaneTable, Vec<usize>, Vec<Edge>);
type Held = Handle<Problem>;

/// Adds the schedulers' functions to the Python module. `isosim/kernel/schedule.py` describes them.
pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    export(module, c"allocate", allocate)?;
    export(module, c"best_splits", |_, (length, costs): (_, Vec<u8>)| {
        Ok(splits::best(length, &costs))
    })?;
    export(module, c"problem", |_, tables| problem(tables))?;
    export(module, c"tables", |_, (held,): (Held,)| Ok(tables(&held.0)))?;
    export(module, c"retimed", retimed)?;
    export(module, c"restricted", restricted)?;
    export(module, c"greedy", |py, (held,): (Held,)| Ok(py.detach(|| greedy::schedule(&held.0))))?;
    export(module, c"critical_path", |py, (held,): (Held,)| {
        Ok(py.detach(|| list::schedule(&held.0, &held.0.path_lengths())))
    })?;
    export(module, c"search", |py, (held, steps, seed, choices): (Held, _, _, Vec<Choice>)| {
        let forms = Forms::new(held.0.len(), choices).map_err(PyValueError::new_err)?;
        Ok(py.detach(|| search::schedule(&held.0, &forms, steps, seed)))
    })?;
    export(module, c"bounds", |_, (held, subsets): (Held, bool)| {
        Ok(bounds::lower_bounds(&held.0, subsets))
    })?;
    export(module, c"cycles", cycles)
}

/// Each list comes as bytes, which Python converts many times faster.
fn allocate(_: Python<'_>, (lists,): ([Vec<u8>; 4],)) -> PyResult<Vec<usize>> {
    let [writes, reads, values, readers] = lists.map(|bytes| -> Vec<usize> {
        bytes.as_chunks().0.iter().map(|&word| u64::from_ne_bytes(word) as usize).collect()
    });
    let mut last_reads = writes.clone();
    for (value, reader) in values.into_iter().zip(readers) {
        let (Some(last), Some(&read)) = (last_reads.get_mut(value), reads.get(reader)) else {
            return Err(PyValueError::new_err("a use names no value or no read"));
        };
        *last = read.max(*last);
    }
    Ok(registers::allocate(&writes, &last_reads))
}

fn problem((timings, capacities, lanes, kinds, edges): Tables) -> PyResult<Held> {
    let timings = timings
        .into_iter()
        .map(|(holds, write, takes_lane)| Timing { holds, write, takes_lane })
        .collect();
    let (count, interval, phases) = lanes;
    Problem::new(timings, capacities, Lanes { count, interval, phases }, kinds, &edges)
        .map(Handle::new)
        .map_err(PyValueError::new_err)
}

/// The reverse of `problem`. Python gets the capacities as bytes.
fn tables(problem: &Problem) -> Tables {
    let Problem { timings, capacities, lanes, kinds, needs, .. } = problem;
    let table = |timing: &Timing| (timing.holds.clone(), timing.write, timing.takes_lane);
    let needs = needs.iter().enumerate();
    let edges =
        needs.flat_map(|(then, all)| all.iter().map(move |&(first, gap)| (first, then, gap)));
    (
        timings.iter().map(table).collect(),
        capacities.clone(),
        (lanes.count, lanes.interval, lanes.phases),
        kinds.clone(),
        edges.collect(),
    )
}

fn retimed(
    _: Python<'_>,
    arguments: (Held, Vec<TimingTable>, Vec<u8>, LaneTable, Cycle),
) -> PyResult<Held> {
    let (held, timings, capacities, lanes, forwarding) = arguments;
    let (.., kinds, mut edges) = tables(&held.0);
    for (first, _, gap) in &mut edges {
        if let Some(&(_, write, _)) = timings.get(kinds[*first])
            && *gap == held.0.timing(*first).write + 1
        {
            *gap = (write + 1).saturating_sub(forwarding);
        }
    }
    problem((timings, capacities, lanes, kinds, edges))
}

fn restricted(_: Python<'_>, (held, kept): (Held, Vec<usize>)) -> PyResult<Held> {
    if !kept.is_sorted_by(|a, b| a < b) || kept.last().is_some_and(|&at| at >= held.0.len()) {
        return Err(PyValueError::new_err("the kept operations must exist, in rising order"));
    }
    Ok(Handle::new(held.0.restricted(&kept)))
}

fn cycles(_: Python<'_>, (held, issues): (Held, Vec<Option<Cycle>>)) -> PyResult<Cycle> {
    if issues.len() != held.0.len() {
        return Err(PyValueError::new_err("a schedule has one cycle for each operation"));
    }
    let end = |(at, issue): (usize, &Option<Cycle>)| Some((*issue)? + held.0.timing(at).write + 1);
    Ok(issues.iter().enumerate().filter_map(end).max().unwrap_or(0))
}
