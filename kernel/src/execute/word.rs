//! Bit fields of ROM words, as the Python models define them.

use pyo3::prelude::*;

/// (offset, width)
#[derive(Clone, Copy, FromPyObject)]
pub struct Field(pub u32, pub u32);

impl Field {
    /// The field's value in `word`.
    pub fn of(self, word: impl Into<u128>) -> usize {
        ((word.into() >> self.0) & ((1 << self.1) - 1)) as usize
    }

    /// Whether any bit of the field is 1.
    pub fn is_set(self, word: impl Into<u128>) -> bool {
        self.of(word) != 0
    }
}
