//! isosim's hot loops. `execute` checks what `schedule` produces, and `plain` checks `execute`, so
//! they share only the way to Python.

mod binding;
mod execute;
mod plain;
mod schedule;

use std::ptr::{null, null_mut};

use pyo3::ffi;

/// A size of −1 says that the module keeps its state in globals.
static mut DEFINITION: ffi::PyModuleDef = ffi::PyModuleDef {
    m_base: ffi::PyModuleDef_HEAD_INIT,
    m_name: c"_native".as_ptr(),
    m_doc: null(),
    m_size: -1,
    m_methods: null_mut(),
    m_slots: null_mut(),
    m_traverse: None,
    m_clear: None,
    m_free: None,
};

/// Makes the module `isosim.kernel._native`.
///
/// # Safety
/// Only Python's `import` calls it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn PyInit__native() -> *mut ffi::PyObject {
    // SAFETY: as above, and the definition is static.
    unsafe {
        binding::module(&raw mut DEFINITION, |module| {
            binding::export(module, c"replay", plain::replay)?;
            schedule::register(module)?;
            execute::register(module)
        })
    }
}
