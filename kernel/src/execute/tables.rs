//! Reads the dicts that Python passes in.

use pyo3::prelude::*;

/// Defines structs that are read from a dict with a key for each field.
macro_rules! tables {
    ($(
        $(#[$doc:meta])*
        $visible:vis struct $name:ident {
            $($(#[$field_doc:meta])* $field_visible:vis $field:ident: $kind:ty,)*
        }
    )*) => {$(
        $(#[$doc])*
        $visible struct $name {
            $($(#[$field_doc])* $field_visible $field: $kind,)*
        }

        impl pyo3::FromPyObject<'_, '_> for $name {
            type Error = pyo3::PyErr;

            fn extract(dict: pyo3::Borrowed<'_, '_, pyo3::PyAny>) -> pyo3::PyResult<Self> {
                use $crate::execute::tables::item;
                let read = || Ok(Self { $($field: item(&dict, stringify!($field))?,)* });
                read().map_err(|error: Box<pyo3::PyErr>| *error)
            }
        }
    )*};
}
pub(crate) use tables;

/// The value for a field. One named `r#return` has the key `return`.
#[inline(never)]
pub fn item<'py, T>(dict: &Bound<'py, PyAny>, field: &str) -> Result<T, Box<PyErr>>
where
    T: FromPyObjectOwned<'py>,
{
    look_up(dict, field)?.extract::<T>().map_err(|error| boxed(error.into()))
}

#[inline(never)]
fn look_up<'py>(dict: &Bound<'py, PyAny>, field: &str) -> Result<Bound<'py, PyAny>, Box<PyErr>> {
    dict.get_item(field.strip_prefix("r#").unwrap_or(field)).map_err(boxed)
}

#[inline(never)]
fn boxed(error: PyErr) -> Box<PyErr> {
    Box::new(error)
}
