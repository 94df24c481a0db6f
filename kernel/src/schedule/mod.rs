//! Schedulers for one routine on a machine given as reservation tables.

mod greedy;
mod list;
mod problem;
mod timeline;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use problem::{Cycle, Lanes, Problem, Timing};

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<PyProblem>()
}

type TimingTable = (Vec<(usize, Cycle)>, Cycle, bool);

#[pyclass(name = "Problem", frozen)]
struct PyProblem(Problem);

#[pymethods]
impl PyProblem {
    #[new]
    fn new(
        timings: Vec<TimingTable>,
        capacities: Vec<u8>,
        lanes: (usize, Cycle, Cycle),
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
}
