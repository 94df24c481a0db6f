//! The native engine. Timing does not depend on data, so a routine is decoded and checked once for
//! each way in which it is addressed, and then replayed on real values.

mod carmela;
mod counting;
mod fault;
mod fourq;
mod montgomery;
mod plan;
mod processor;
mod sequencer;
mod systolic;
mod tables;
mod word;
mod word_serial;

use std::sync::{Mutex, MutexGuard};

use pyo3::exceptions::{PyException, PyRuntimeError, PyValueError};
use pyo3::prelude::*;
use pyo3::pybacked::{PyBackedBytes, PyBackedStr};

use crate::binding::{Handle, export};
use sequencer::{Core, Model, Profile, Run, Tables, Write};

pyo3::create_exception!(isosim, Fault, PyException, "A hazard: (kind, cycle, detail).");

impl From<fault::Fault> for PyErr {
    fn from(fault: fault::Fault) -> Self {
        Fault::new_err((fault.kind, fault.cycle, fault.detail))
    }
}

/// Adds the engine's names to the Python module. `isosim/kernel/execute.py` describes them.
pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("Fault", module.py().get_type::<Fault>())?;
    let paths = montgomery::Path::available().into_iter().map(montgomery::Path::name);
    module.add("ARITHMETIC_PATHS", paths.collect::<Vec<_>>())?;
    export(module, c"load", load)?;
    export(module, c"write", |_, (core, register, value): (Held, _, PyBackedBytes)| {
        Ok(lock(&core)?.write(register, &value)?)
    })?;
    export(module, c"read", |_, (core, register): (Held, _)| Ok(lock(&core)?.read(register)))?;
    export(module, c"count", counting::count)?;
    export(module, c"run", run)
}

type Held = Handle<Mutex<Core>>;

fn lock(core: &Held) -> PyResult<MutexGuard<'_, Core>> {
    core.0.try_lock().map_err(|_| PyRuntimeError::new_err("the core is running, or has crashed"))
}

fn load(
    py: Python<'_>,
    arguments: (PyBackedStr, Py<PyAny>, Tables, PyBackedBytes, usize),
) -> PyResult<Held> {
    let (name, machine, tables, program, word_bytes) = arguments;
    let model = model(&name, machine.bind(py), &program, word_bytes)?;
    Ok(Handle::new(Mutex::new(Core::new(model, tables))))
}

/// `program` has `word_bytes` little-endian bytes for each word. Only the systolic and the
/// word-serial core have words of over 64 bits.
fn model(
    name: &str,
    machine: &Bound<'_, PyAny>,
    program: &[u8],
    word_bytes: usize,
) -> PyResult<Model> {
    let narrow = || program.as_chunks().0.iter().map(|&word| u64::from_le_bytes(word));
    let wide = program.as_chunks().0.iter().map(|&word| u128::from_le_bytes(word));
    let model = match (name, word_bytes) {
        ("carmela", 8) => carmela::model(machine.extract()?, narrow().collect()),
        ("fourq", 8) => fourq::model(machine.extract()?, narrow().collect()),
        ("processor", 8) => processor::model(machine.extract()?, narrow().collect()),
        ("systolic", 8) => systolic::model(machine.extract()?, narrow().map(u128::from).collect()),
        ("systolic", 16) => systolic::model(machine.extract()?, wide.collect()),
        ("word-serial", 8) => {
            word_serial::model(machine.extract()?, narrow().map(u128::from).collect())
        }
        ("word-serial", 16) => word_serial::model(machine.extract()?, wide.collect()),
        _ => {
            let message =
                format!("no native model is named {name} and has words of {word_bytes} bytes");
            return Err(PyValueError::new_err(message));
        }
    };
    model.map_err(PyValueError::new_err)
}

type RunFields = (u64, Vec<Profile>, Vec<Write>, Vec<bool>);

/// The fields of a `Run`, in order.
fn run(
    py: Python<'_>,
    arguments: (Held, usize, PyBackedBytes, usize, bool),
) -> PyResult<RunFields> {
    let (core, first_step, digits, most_jumps, trace) = arguments;
    let core = &mut *lock(&core)?;
    let run = py.detach(|| core.run(first_step, &digits, most_jumps, trace))?;
    let Run { cycles, profiles, writes, jumps } = run;
    Ok((cycles, profiles, writes, jumps))
}
