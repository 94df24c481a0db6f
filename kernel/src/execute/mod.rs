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
    let paths = montgomery::Path::available().into_iter().map(|path| path.name);
    module.add("ARITHMETIC_PATHS", paths.collect::<Vec<_>>())?;
    module.add_class::<PyCore>()
}

fn model(name: &str, machine: &Bound<'_, PyAny>, program: &Bound<'_, PyAny>) -> PyResult<Model> {
    match name {
        "carmela" => carmela::model(machine, program.extract()?),
        "fourq" => fourq::model(machine, program.extract()?),
        "processor" => processor::model(machine, program.extract()?),
        "systolic" => systolic::model(machine, wide_words(program)?),
        _ => Err(PyValueError::new_err(format!("no native model is named {name}"))),
    }
}

/// Python's stable interface converts 128-bit numbers slowly, and most programs need none.
fn wide_words(program: &Bound<'_, PyAny>) -> PyResult<Vec<u128>> {
    match program.extract::<Vec<u64>>() {
        Ok(words) => Ok(words.into_iter().map(u128::from).collect()),
        Err(_) => program.extract(),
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
        program: &Bound<'_, PyAny>,
    ) -> PyResult<Self> {
        Ok(Self(Core::new(model(name, machine, program)?, sequencer)))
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
