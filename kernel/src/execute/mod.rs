//! The native engine. Timing does not depend on data, so a routine is decoded and checked once for
//! each way in which it is addressed, and then replayed on real values.

mod carmela;
mod fault;
mod fourq;
mod montgomery;
mod plan;
mod processor;
mod sequencer;
mod systolic;
mod tables;
mod word;

use pyo3::exceptions::{PyException, PyValueError};
use pyo3::prelude::*;

use sequencer::{Core, Model, Profile, Run, Write};

pyo3::create_exception!(isosim, Fault, PyException, "A hazard: (kind, cycle, detail).");

impl From<fault::Fault> for PyErr {
    fn from(fault: fault::Fault) -> Self {
        Fault::new_err((fault.kind, fault.cycle, fault.detail))
    }
}

/// Adds the engine's names to the Python module.
pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("Fault", module.py().get_type::<Fault>())?;
    let paths = montgomery::Path::available().into_iter().map(montgomery::Path::name);
    module.add("ARITHMETIC_PATHS", paths.collect::<Vec<_>>())?;
    module.add_class::<PyCore>()
}

/// `program` has `word_bytes` little-endian bytes for each word. Only the systolic core has words
/// of over 64 bits.
fn model(
    name: &str,
    machine: &Bound<'_, PyAny>,
    program: &[u8],
    word_bytes: usize,
) -> PyResult<Model> {
    let narrow = || program.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word));
    let wide = program.as_chunks().0.iter().map(|&word| u128::from_le_bytes(word));
    match (name, word_bytes) {
        ("carmela", 8) => carmela::model(machine, narrow().collect()),
        ("fourq", 8) => fourq::model(machine, narrow().collect()),
        ("processor", 8) => processor::model(machine, narrow().collect()),
        ("systolic", 8) => systolic::model(machine, narrow().map(u128::from).collect()),
        ("systolic", 16) => systolic::model(machine, wide.collect()),
        _ => Err(PyValueError::new_err(format!(
            "no native model is named {name} and has words of {word_bytes} bytes"
        ))),
    }
}

type RunFields = (u64, Vec<Profile>, Vec<Write>, Vec<bool>);

#[pyclass(name = "Core")]
struct PyCore(Core);

#[pymethods]
impl PyCore {
    #[new]
    fn new(
        name: &str,
        machine: &Bound<'_, PyAny>,
        sequencer: sequencer::Tables,
        program: &[u8],
        word_bytes: usize,
    ) -> PyResult<Self> {
        Ok(Self(Core::new(model(name, machine, program, word_bytes)?, sequencer)))
    }

    /// Values are little-endian two's complement.
    fn write(&mut self, register: usize, value: &[u8]) -> PyResult<()> {
        Ok(self.0.write(register, value)?)
    }

    fn read(&self, register: usize) -> Option<Vec<u8>> {
        self.0.read(register)
    }

    /// The fields of a `Run`, in order.
    fn run(
        &mut self,
        py: Python<'_>,
        first_step: usize,
        digits: &[u8],
        most_jumps: usize,
        trace: bool,
    ) -> PyResult<RunFields> {
        let run = py.detach(|| self.0.run(first_step, digits, most_jumps, trace))?;
        let Run { cycles, profiles, writes, jumps } = run;
        Ok((cycles, profiles, writes, jumps))
    }
}
