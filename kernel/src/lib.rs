//! isosim's hot loops. `execute` checks what `schedule` produces, so they share no code.

mod execute;
mod schedule;

use pyo3::prelude::*;

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    schedule::register(module)?;
    execute::register(module)
}
