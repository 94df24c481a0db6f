//! Chooses, at run time, the instructions that products use.

#[cfg(target_arch = "x86_64")]
use super::ifma::{LANES, Lanes};
use super::modulus::Modulus;
use crate::execute::plan::Operation;

/// Only `available` makes one, so holding it shows that this processor has its instructions.
#[derive(Clone, Copy)]
pub struct Path {
    pub name: &'static str,
    #[cfg(target_arch = "x86_64")]
    mulx: bool,
    #[cfg(target_arch = "x86_64")]
    ifma: bool,
}

impl Path {
    /// The slowest first.
    #[cfg(target_arch = "x86_64")]
    pub fn available() -> Vec<Self> {
        let mulx = is_x86_feature_detected!("bmi2");
        let ifma = is_x86_feature_detected!("avx512f") && is_x86_feature_detected!("avx512ifma");
        let paths = [
            Self { name: "portable", mulx: false, ifma: false },
            Self { name: "mulx", mulx: true, ifma: false },
            Self { name: "ifma", mulx: true, ifma: true },
        ];
        paths.into_iter().filter(|path| path.mulx <= mulx && path.ifma <= ifma).collect()
    }

    #[cfg(not(target_arch = "x86_64"))]
    pub fn available() -> Vec<Self> {
        vec![Self { name: "portable" }]
    }

    pub fn chosen() -> Result<Self, &'static str> {
        let wanted = std::env::var("ISOSIM_ARITHMETIC").unwrap_or_default();
        let named = |path: &Self| wanted.is_empty() || wanted.eq_ignore_ascii_case(path.name);
        Self::available().into_iter().rfind(named).ok_or(
            "ISOSIM_ARITHMETIC: expected portable, or mulx or ifma on a processor that has them",
        )
    }
}

pub struct Multiplier<const N: usize, const ZEROS: usize, const NARROW: usize> {
    #[cfg(target_arch = "x86_64")]
    mulx: bool,
    #[cfg(target_arch = "x86_64")]
    lanes: Option<Lanes<N, ZEROS, NARROW>>,
}

#[cfg_attr(not(target_arch = "x86_64"), allow(unused_variables))]
impl<const N: usize, const ZEROS: usize, const NARROW: usize> Multiplier<N, ZEROS, NARROW> {
    pub fn new(field: &Modulus<N, ZEROS>, path: Path) -> Self {
        Self {
            #[cfg(target_arch = "x86_64")]
            mulx: path.mulx,
            // With fewer limbs, moving values into lanes costs more than the lanes gain.
            #[cfg(target_arch = "x86_64")]
            lanes: (path.ifma && N >= 4).then(|| Lanes::new(field)),
        }
    }

    /// The most products that `multiply_together` takes.
    pub fn lanes(&self) -> usize {
        #[cfg(target_arch = "x86_64")]
        if self.lanes.is_some() {
            return LANES;
        }
        1
    }

    #[inline(always)]
    pub fn multiply(
        &self,
        field: &Modulus<N, ZEROS>,
        operation: &Operation,
        values: &mut [[u64; N]],
    ) {
        let [result, left, right] = operation.slots();
        #[cfg(target_arch = "x86_64")]
        if self.mulx {
            // SAFETY: the `Path` showed that the processor has BMI2.
            values[result] = unsafe { field.multiply_with_mulx(&values[left], &values[right]) };
            return;
        }
        values[result] = field.multiply(&values[left], &values[right]);
    }

    /// No product of the batch reads the result of another.
    pub fn multiply_together(
        &self,
        field: &Modulus<N, ZEROS>,
        batch: &[Operation],
        values: &mut [[u64; N]],
    ) {
        #[cfg(target_arch = "x86_64")]
        if let Some(lanes) = &self.lanes {
            // SAFETY: the `Path` showed that the processor has AVX-512 with IFMA.
            return unsafe { lanes.multiply(batch, values) };
        }
        batch.iter().for_each(|one| self.multiply(field, one, values));
    }
}
