//! Gives Python functions to call, and handles to keep. `isosim/kernel` wraps them in classes.
//!
//! PyO3's attribute macros would do the same, but compiling them takes a third of the whole build.

use std::any::Any;
use std::ffi::CStr;
use std::sync::Arc;

use pyo3::exceptions::PyTypeError;
use pyo3::prelude::*;
use pyo3::types::{PyCFunction, PyCapsule};
use pyo3::{IntoPyObjectExt, ffi};

/// A module with this definition, which `register` fills. Null if that raises an exception.
///
/// # Safety
/// Python is importing the module, and the definition lasts for good.
pub unsafe fn module(
    definition: *mut ffi::PyModuleDef,
    register: fn(&Bound<'_, PyModule>) -> PyResult<()>,
) -> *mut ffi::PyObject {
    Python::attach(|py| {
        // SAFETY: `PyModule_Create` gives a new reference, or null with an exception set.
        let made = unsafe { Bound::from_owned_ptr_or_err(py, ffi::PyModule_Create(definition)) };
        match made.and_then(|module| register(module.cast()?).map(|()| module)) {
            Ok(module) => module.into_ptr(),
            Err(error) => {
                error.restore(py);
                std::ptr::null_mut()
            }
        }
    })
}

/// Adds a function to the module. It takes its positional arguments as one tuple, `A`.
pub fn export<A, R>(
    module: &Bound<'_, PyModule>,
    name: &'static CStr,
    function: fn(Python<'_>, A) -> PyResult<R>,
) -> PyResult<()>
where
    A: for<'py> FromPyObjectOwned<'py> + 'static,
    R: for<'py> IntoPyObject<'py> + 'static,
{
    let py = module.py();
    module.add_function(PyCFunction::new_closure(py, Some(name), None, move |arguments, _| {
        let py = arguments.py();
        function(py, arguments.extract::<A>().map_err(Into::into)?)?.into_py_any(py)
    })?)
}

/// A Rust value that Python keeps, and can only hand back.
pub struct Handle<T>(pub Arc<T>);

/// What the capsule of a handle holds.
type Shared = Arc<dyn Any + Send + Sync>;
const CAPSULE: &CStr = c"isosim.kernel.handle";

impl<T> Handle<T> {
    /// Takes the value over.
    pub fn new(value: T) -> Self {
        Self(Arc::new(value))
    }
}

impl<'py, T: Send + Sync + 'static> IntoPyObject<'py> for Handle<T> {
    type Target = PyCapsule;
    type Output = Bound<'py, PyCapsule>;
    type Error = PyErr;

    fn into_pyobject(self, py: Python<'py>) -> PyResult<Self::Output> {
        PyCapsule::new_with_value(py, self.0 as Shared, CAPSULE)
    }
}

impl<T: Send + Sync + 'static> FromPyObject<'_, '_> for Handle<T> {
    type Error = PyErr;

    fn extract(object: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let pointer = object.cast::<PyCapsule>()?.pointer_checked(Some(CAPSULE))?;
        // SAFETY: only `into_pyobject` makes capsules of that name, and `object` keeps this alive.
        let shared = unsafe { pointer.cast::<Shared>().as_ref() }.clone();
        shared.downcast().map(Self).map_err(|_| PyTypeError::new_err("a handle of another kind"))
    }
}
