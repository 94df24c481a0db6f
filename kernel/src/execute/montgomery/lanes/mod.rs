//! Several independent products at once, one in each lane of a vector register.

#[cfg(target_arch = "x86_64")]
mod columns;
#[cfg(target_arch = "x86_64")]
mod fma;
#[cfg(target_arch = "x86_64")]
mod ifma;
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
mod narrow;
#[cfg(target_arch = "x86_64")]
mod rows;
#[cfg_attr(not(target_arch = "x86_64"), allow(dead_code))]
mod vector;
#[cfg(target_arch = "x86_64")]
mod x86;

use std::ops::RangeInclusive;

use super::modulus::Modulus;
use super::paths::Path;
use super::slots::Slots;
use crate::execute::plan::Operation;
pub use narrow::Narrow;

/// Computes a batch of products for one modulus. It reads all their operands before it writes a
/// result. As a closure, it is compiled with the instructions of the function that makes it.
pub type Multiply = Box<dyn FnMut(&[Operation], &mut Slots) + Send + Sync>;

/// A vector multiplier, and how it needs the values to be kept.
pub struct Unit {
    pub multiply: Multiply,
    /// The sizes of batch to give it. A batch costs the same however many lanes it fills, so fewer
    /// products are quicker one by one.
    pub batch_sizes: RangeInclusive<usize>,
    pub narrow: Narrow,
}

/// The path's vector multiplier, if it has one that pays for this modulus. The modulus has `length`
/// bits, and the low `zeros` bits of p + 1 are zero.
#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
pub fn unit(field: &Modulus, length: usize, zeros: usize, path: Path) -> Option<Unit> {
    match path.name() {
        // SAFETY: the `Path` showed that the processor has AVX-512 with IFMA.
        #[cfg(target_arch = "x86_64")]
        "ifma" => unsafe { ifma::unit(field, length, zeros) },
        // SAFETY: the `Path` showed that the processor has AVX-512.
        #[cfg(target_arch = "x86_64")]
        "avx512" => unsafe { fma::eight_lanes(field, length, zeros) },
        // SAFETY: the `Path` showed that the processor has AVX2 and FMA.
        #[cfg(target_arch = "x86_64")]
        "adx" => unsafe { fma::four_lanes(field, length, zeros) },
        _ => None,
    }
}
