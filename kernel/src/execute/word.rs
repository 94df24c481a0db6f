//! Bit fields of ROM words, as the Python models define them.

use pyo3::prelude::*;

/// Python gives it as (offset, width).
#[derive(Clone, Copy, Default)]
pub struct Field {
    offset: u32,
    /// The field's bits, in their place.
    mask: u128,
}

impl FromPyObject<'_, '_> for Field {
    type Error = PyErr;

    #[inline(never)]
    fn extract(field: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let (offset, width): (u32, u32) = field.extract()?;
        Ok(Self { offset, mask: (!u128::MAX.unbounded_shl(width)).unbounded_shl(offset) })
    }
}

impl Field {
    /// The field's value in `word`.
    pub fn of(self, word: impl Into<u128>) -> usize {
        (word.into() & self.mask).wrapping_shr(self.offset) as usize
    }

    /// Whether any bit of the field is 1.
    pub fn is_set(self, word: impl Into<u128>) -> bool {
        word.into() & self.mask != 0
    }

    /// The word with this field at 0.
    pub fn cleared(self, word: u128) -> u128 {
        word & !self.mask
    }

    /// What is left of `value` in a register as wide as the field.
    pub fn wrap(self, value: usize) -> usize {
        value & self.of(u128::MAX)
    }

    /// The bits of both fields, to ask `is_set` of them at once.
    pub fn or(self, other: Self) -> Self {
        Self { offset: 0, mask: self.mask | other.mask }
    }

    /// All the bits below this field, as one field.
    pub fn below(self) -> Self {
        Self { offset: 0, mask: !u128::MAX.unbounded_shl(self.offset) }
    }
}
