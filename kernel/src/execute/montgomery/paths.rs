//! Chooses, at run time, the instructions that products and sums use.

use super::limbs::{add, subtract};
use super::modulus::Modulus;
#[cfg(target_arch = "x86_64")]
use super::{adx, ifma};
use crate::execute::plan::Operation;

/// Each path also uses the instructions of those before it.
const NAMES: [&str; 3] = ["portable", "adx", "ifma"];

/// Only `available` makes one, so holding it shows that this processor has its instructions.
#[derive(Clone, Copy)]
pub struct Path {
    pub name: &'static str,
}

impl Path {
    /// The slowest first.
    pub fn available() -> Vec<Self> {
        #[cfg(target_arch = "x86_64")]
        let present = [
            true,
            is_x86_feature_detected!("bmi2") && is_x86_feature_detected!("adx"),
            is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512ifma"),
        ];
        #[cfg(not(target_arch = "x86_64"))]
        let present = [true];
        NAMES.into_iter().zip(present).map_while(|(name, is)| is.then_some(Self { name })).collect()
    }

    /// The path that `ISOSIM_ARITHMETIC` names, or else the fastest.
    pub fn chosen() -> Result<Self, &'static str> {
        let wanted = std::env::var("ISOSIM_ARITHMETIC").unwrap_or_default();
        let named = |path: &Self| wanted.is_empty() || wanted.eq_ignore_ascii_case(path.name);
        Self::available().into_iter().rfind(named).ok_or(
            "ISOSIM_ARITHMETIC: expected portable, or adx or ifma on a processor that has them",
        )
    }
}

/// A `Path`, with the constants that it needs for one modulus.
pub enum Instructions<const N: usize, const ZEROS: usize, const NARROW: usize> {
    Portable,
    #[cfg(target_arch = "x86_64")]
    Adx,
    #[cfg(target_arch = "x86_64")]
    Ifma(ifma::Lanes<N, ZEROS, NARROW>),
}

#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
impl<const N: usize, const ZEROS: usize, const NARROW: usize> Instructions<N, ZEROS, NARROW> {
    /// The fastest instructions that `path` allows at this size.
    pub fn new(field: &Modulus<N, ZEROS>, path: Path) -> Self {
        match path.name {
            // With fewer limbs, moving values into lanes costs more than the lanes gain.
            #[cfg(target_arch = "x86_64")]
            "ifma" if N >= 4 => Self::Ifma(ifma::Lanes::new(field)),
            #[cfg(target_arch = "x86_64")]
            "adx" | "ifma" => Self::Adx,
            _ => Self::Portable,
        }
    }

    /// The most products that `multiply_together` takes.
    pub fn lanes(&self) -> usize {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Ifma(_) => ifma::LANES,
            _ => 1,
        }
    }

    /// Carries out one addition or subtraction modulo 2p.
    #[inline(always)]
    pub fn sum<const SUBTRACT: bool>(
        &self,
        field: &Modulus<N, ZEROS>,
        operation: &Operation,
        values: &mut [[u64; N]],
    ) {
        let [result, left, right] = operation.slots();
        let (a, b) = (&values[left], &values[right]);
        let correction =
            if SUBTRACT { field.difference_correction(a, b) } else { field.sum_correction(a, b) };
        #[cfg(target_arch = "x86_64")]
        if !matches!(self, Self::Portable) {
            // SAFETY: the `Path` showed that the processor has ADX.
            return unsafe { adx::sum::<N, SUBTRACT>(operation, correction, values) };
        }
        values[result] = add(&if SUBTRACT { subtract(a, b).0 } else { add(a, b) }, correction);
    }

    /// Carries out one Montgomery product.
    #[inline(always)]
    pub fn multiply(
        &self,
        field: &Modulus<N, ZEROS>,
        operation: &Operation,
        values: &mut [[u64; N]],
    ) {
        #[cfg(target_arch = "x86_64")]
        if !matches!(self, Self::Portable) {
            // SAFETY: the `Path` showed that the processor has BMI2 and ADX.
            return unsafe { adx::multiply(field, operation, values) };
        }
        let [result, left, right] = operation.slots();
        values[result] = field.multiply(&values[left], &values[right]);
    }

    /// No product of the batch reads the result of another.
    pub fn multiply_together(
        &self,
        field: &Modulus<N, ZEROS>,
        batch: &[Operation],
        values: &mut [[u64; N]],
    ) {
        match self {
            // SAFETY: the `Path` showed that the processor has AVX-512 with IFMA.
            #[cfg(target_arch = "x86_64")]
            Self::Ifma(lanes) => unsafe { lanes.multiply(batch, values) },
            _ => batch.iter().for_each(|product| self.multiply(field, product, values)),
        }
    }
}
