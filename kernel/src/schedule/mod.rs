//! Schedulers for one routine on a machine given as reservation tables.

mod bounds;
mod forms;
mod greedy;
mod list;
mod problem;
mod random;
mod registers;
mod search;
mod timeline;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use forms::{Choice, Forms};
use problem::{Cycle, Lanes, Problem, Timing};

/// Adds the schedulers' names to the Python module.
pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(allocate, module)?)?;
    module.add_class::<PyProblem>()
}

/// A register for each written value. Each use is (value, its place in `reads`).
#[pyfunction]
fn allocate(
    writes: Vec<Cycle>,
    reads: Vec<Cycle>,
    uses: Vec<(usize, usize)>,
) -> PyResult<Vec<usize>> {
    let mut last_reads = writes.clone();
    for (value, reader) in uses {
        let (Some(last), Some(&read)) = (last_reads.get_mut(value), reads.get(reader)) else {
            return Err(PyValueError::new_err("a use names no value or no read"));
        };
        *last = read.max(*last);
    }
    Ok(registers::allocate(&writes, &last_reads))
}

type TimingTable = (Vec<(usize, Cycle)>, Cycle, bool);
type LaneTable = (usize, Cycle, Cycle);

#[pyclass(name = "Problem", frozen)]
struct PyProblem(Problem);

#[pymethods]
impl PyProblem {
    #[new]
    fn new(
        timings: Vec<TimingTable>,
        capacities: Vec<u8>,
        lanes: LaneTable,
        kinds: Vec<usize>,
        edges: Vec<(usize, usize, Cycle)>,
    ) -> PyResult<Self> {
        let timings = timings
            .into_iter()
            .map(|(holds, write, takes_lane)| Timing { holds, write, takes_lane })
            .collect();
        let (count, interval, phases) = lanes;
        Problem::new(timings, capacities, Lanes { count, interval, phases }, kinds, &edges)
            .map(Self)
            .map_err(PyValueError::new_err)
    }

    fn greedy(&self, py: Python<'_>) -> Vec<Cycle> {
        py.detach(|| greedy::schedule(&self.0))
    }

    fn critical_path(&self, py: Python<'_>) -> Vec<Cycle> {
        py.detach(|| list::schedule(&self.0, &self.0.path_lengths()))
    }

    /// The form of each choice, and the issue of each operation that those forms use.
    #[pyo3(signature = (steps, seed, choices = Vec::new()))]
    fn search(
        &self,
        py: Python<'_>,
        steps: usize,
        seed: u64,
        choices: Vec<Choice>,
    ) -> PyResult<(Vec<bool>, Vec<Option<Cycle>>)> {
        let forms = Forms::new(self.0.len(), choices).map_err(PyValueError::new_err)?;
        Ok(py.detach(|| search::schedule(&self.0, &forms, steps, seed)))
    }

    /// Lower bounds: from the longest path, from the lanes, and from each resource.
    fn bounds(&self, subsets: bool) -> (Cycle, Cycle, Vec<Cycle>) {
        bounds::lower_bounds(&self.0, subsets)
    }

    /// The cycles of a schedule. An operation that does not run has no issue.
    fn cycles(&self, issues: Vec<Option<Cycle>>) -> PyResult<Cycle> {
        if issues.len() != self.0.len() {
            return Err(PyValueError::new_err("a schedule has one cycle for each operation"));
        }
        let end =
            |(at, issue): (usize, &Option<Cycle>)| Some((*issue)? + self.0.timing(at).write + 1);
        Ok(issues.iter().enumerate().filter_map(end).max().unwrap_or(0))
    }

    /// The problem of these operations alone.
    fn restricted(&self, kept: Vec<usize>) -> PyResult<Self> {
        if !kept.is_sorted_by(|a, b| a < b) || kept.last().is_some_and(|&at| at >= self.0.len()) {
            return Err(PyValueError::new_err("the kept operations must exist, in rising order"));
        }
        Ok(Self(self.0.restricted(&kept)))
    }

    /// The same operations on other units. An edge that waited for a write still does, less the
    /// cycles that `forwarding` saves.
    fn retimed(
        &self,
        timings: Vec<TimingTable>,
        capacities: Vec<u8>,
        lanes: LaneTable,
        forwarding: Cycle,
    ) -> PyResult<Self> {
        let distance = |first: usize, gap: Cycle| match timings.get(self.0.kinds[first]) {
            Some(timing) if gap == self.0.timing(first).write + 1 => {
                (timing.1 + 1).saturating_sub(forwarding)
            }
            _ => gap,
        };
        let edges = self.edges().into_iter();
        let edges = edges.map(|(first, then, gap)| (first, then, distance(first, gap))).collect();
        Self::new(timings, capacities, lanes, self.kinds(), edges)
    }

    #[getter]
    fn timings(&self) -> Vec<TimingTable> {
        self.0
            .timings
            .iter()
            .map(|timing| (timing.holds.clone(), timing.write, timing.takes_lane))
            .collect()
    }

    #[getter]
    fn capacities(&self) -> Vec<usize> {
        self.0.capacities.iter().map(|&count| count.into()).collect()
    }

    #[getter]
    fn lanes(&self) -> LaneTable {
        (self.0.lanes.count, self.0.lanes.interval, self.0.lanes.phases)
    }

    #[getter]
    fn kinds(&self) -> Vec<usize> {
        self.0.kinds.clone()
    }

    #[getter]
    fn edges(&self) -> Vec<(usize, usize, Cycle)> {
        let needs = self.0.needs.iter().enumerate();
        needs
            .flat_map(|(then, all)| all.iter().map(move |&(first, gap)| (first, then, gap)))
            .collect()
    }
}
