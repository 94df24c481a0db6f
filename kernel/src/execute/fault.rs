//! Something that the hardware cannot do, and the cycle in which it was asked to.

/// What Python raises as a `HazardError`. `kind` is one of the names that the manual lists.
#[derive(Debug)]
pub struct Fault {
    pub kind: &'static str,
    pub cycle: u64,
    pub detail: String,
}

/// A failed result, for a decoder to return.
#[cold]
pub fn fault<T>(kind: &'static str, cycle: u64, detail: impl Into<String>) -> Result<T, Fault> {
    Err(Fault { kind, cycle, detail: detail.into() })
}

impl Fault {
    /// The same fault, for a routine that started at `start`.
    pub fn shifted(self, start: u64) -> Self {
        Self { cycle: start + self.cycle, ..self }
    }
}
