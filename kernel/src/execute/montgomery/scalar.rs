//! One operation at a time, on 64-bit limbs.
//!
//! Only the innermost loops are compiled for each size, as every copy adds to the time of a build.

#[cfg(target_arch = "x86_64")]
use super::adx;
use super::modulus::{Modulus, length_and_zeros};
use super::paths::Path;
use super::{limbs, portable};
use crate::execute::plan::{Kind, Operation};

/// result ← (digits·factor + q·p) / 2^(64·rounds), for the q below that power that makes it whole.
///
/// There is at least one round, and a digit for each. The other three have the limbs of a value,
/// and those also hold factor + p. The result is written last, so it may take an operand's place.
pub type Product = unsafe extern "C" fn(
    result: *mut u64,
    digits: *const u64,
    rounds: usize,
    factor: *const u64,
    reducer: *const u64,
    inverse: u64,
);

/// A path's addition and subtraction.
pub trait Sum {
    /// result ← left ± right + correction
    ///
    /// # Safety
    /// The processor has the path, and the pointers are valid. They may coincide.
    unsafe fn sum<const N: usize, const SUBTRACT: bool>(
        result: *mut [u64; N],
        left: *const [u64; N],
        right: *const [u64; N],
        correction: &[u64; N],
    );
}

/// The code of one path for values of `limbs` limbs, which skips `zeros` low limbs of p + 1.
#[derive(Clone, Copy)]
struct Code {
    limbs: usize,
    zeros: usize,
    product: Product,
    sums: unsafe fn(&Modulus, &[Operation], &mut [u64]) -> usize,
}

/// Lists the sizes that are compiled, as `limbs: [zeros]`.
macro_rules! sizes {
    ($($limbs:literal: [$($zeros:literal),*]),* $(,)?) => {
        const PORTABLE: &[Code] = &[$($(Code {
            limbs: $limbs,
            zeros: $zeros,
            product: portable::product::<$limbs, $zeros>,
            sums: sums::<$limbs, portable::Portable>,
        },)*)*];
        #[cfg(target_arch = "x86_64")]
        const ADX: &[Code] = &[$($(Code {
            limbs: $limbs,
            zeros: $zeros,
            product: adx::product::<$limbs, $zeros>(),
            sums: sums::<$limbs, adx::Adx>,
        },)*)*];
    };
}

// Each named prime has a size that fits it exactly. Any other takes the cheapest that holds it.
sizes! {
    2: [0], 4: [0, 3], 5: [0], 6: [0, 5], 7: [3], 8: [0, 3, 7], 9: [0], 10: [4], 11: [10],
    12: [0, 5], 16: [0, 7], 24: [0, 12], 34: [12], 49: [0, 23], 66: [0],
}

/// Products and sums for one modulus, on one path.
pub struct Scalar {
    /// The constants, on as many limbs as each value has.
    pub field: Modulus,
    code: Code,
    /// The left factor, shifted up so that a whole number of rounds divides by R.
    digits: Vec<u64>,
}

impl Scalar {
    /// For a little-endian, odd `p` and R = 2^bits, which must exceed 4p. The values' limbs hold
    /// 4p, and at least `value_bits` bits.
    pub fn new(p: &[u8], bits: usize, value_bits: usize, path: Path) -> Result<Self, &'static str> {
        let (length, zeros) = length_and_zeros(p);
        if length + 2 > bits {
            return Err("the modulus is too large for R");
        }
        let all = match path.name() {
            #[cfg(target_arch = "x86_64")]
            "adx" | "avx512" | "ifma" => ADX,
            _ => PORTABLE,
        };
        let needed = value_bits.max(length + 2);
        let fitting =
            all.iter().filter(|code| 64 * code.limbs >= needed && 64 * code.zeros <= zeros);
        let cheapest = fitting.min_by_key(|code| 2 * code.limbs - code.zeros);
        let code = *cheapest.filter(|_| bits <= 4224).ok_or("R has at most 4,224 bits")?;
        let field = Modulus::new(p, bits, code.limbs);
        Ok(Self { field, code, digits: vec![0; bits.div_ceil(64)] })
    }

    /// Carries out the additions and subtractions, modulo 2p, that `operations` starts with.
    /// Tells how many those are.
    #[inline]
    pub fn sums(&self, operations: &[Operation], values: &mut [u64]) -> usize {
        // SAFETY: the `Path` showed that the processor has the code's instructions.
        unsafe { (self.code.sums)(&self.field, operations, values) }
    }

    /// Carries out one Montgomery product. The left factor is below R, and the right factor plus p
    /// fits the limbs of a value.
    #[inline]
    pub fn multiply(&mut self, [result, left, right]: [usize; 3], values: &mut [u64]) {
        let Code { limbs, zeros, product, .. } = self.code;
        let rounds = self.digits.len();
        assert!((result.max(left).max(right) + 1) * limbs <= values.len());
        let shift = 64 * rounds - self.field.bits;
        let in_place = shift == 0 && rounds <= limbs;
        if !in_place {
            limbs::shift_up(&mut self.digits, &values[left * limbs..][..limbs], shift);
        }
        let (values, reducer) = (values.as_mut_ptr(), self.field.reducer(zeros).as_ptr());
        // SAFETY: as in `sums`, and the three slots lie inside `values`.
        unsafe {
            let (result, factor) = (values.add(result * limbs), values.add(right * limbs));
            let digits = if in_place { values.add(left * limbs) } else { self.digits.as_ptr() };
            product(result, digits, rounds, factor, reducer, self.field.inverse);
        }
    }

    /// a^(p − 2), by squaring and multiplying, fully reduced.
    #[inline(never)]
    pub fn invert(&mut self, a: &[u64]) -> Vec<u64> {
        const POWER: usize = 0;
        const BASE: usize = 1;
        let (mut exponent, mut two) = (self.field.p.clone(), vec![0; a.len()]);
        two[0] = 2;
        limbs::subtract(&mut exponent, &two);
        let is_set = |bit: usize| exponent[bit / 64] >> (bit % 64) & 1 == 1;
        let highest = (0..64 * a.len()).rfind(|&bit| is_set(bit)).unwrap_or(0);
        let mut values = [a, a].concat();
        for bit in (0..highest).rev() {
            self.multiply([POWER, POWER, POWER], &mut values);
            if is_set(bit) {
                self.multiply([POWER, POWER, BASE], &mut values);
            }
        }
        values.truncate(a.len());
        if !limbs::is_below(&values, &self.field.p) {
            limbs::subtract(&mut values, &self.field.p);
        }
        values
    }
}

/// `Scalar::sums`, on a processor that has the path of `S`.
unsafe fn sums<const N: usize, S: Sum>(
    field: &Modulus,
    operations: &[Operation],
    values: &mut [u64],
) -> usize {
    let (corrections, _) = field.corrections.as_chunks::<N>();
    let (slots, values) = (values.len() / N, values.as_mut_ptr().cast::<[u64; N]>());
    let mut done = 0;
    while let Some(operation @ Operation { kind: Kind::Add | Kind::Subtract, .. }) =
        operations.get(done)
    {
        let [result, left, right] = operation.slots();
        assert!(result < slots && left < slots && right < slots);
        // SAFETY: the three slots lie inside `values`, and the caller vouches for the path.
        unsafe {
            let (result, a, b) = (values.add(result), values.add(left), values.add(right));
            if matches!(operation.kind, Kind::Add) {
                S::sum::<N, false>(result, a, b, &corrections[field.sum_correction(&*a, &*b)]);
            } else {
                S::sum::<N, true>(
                    result,
                    a,
                    b,
                    &corrections[field.difference_correction(&*a, &*b)],
                );
            }
        }
        done += 1;
    }
    done
}
