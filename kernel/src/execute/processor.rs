//! The place of this machine's decoder.

use pyo3::exceptions::PyNotImplementedError;
use pyo3::prelude::*;

use super::sequencer::Model;

pub fn model(_machine: &Bound<'_, PyAny>, _program: Vec<u64>) -> PyResult<Model> {
    Err(PyNotImplementedError::new_err("this machine has no decoder"))
}
