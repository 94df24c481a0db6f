//! One operation at a time, on 64-bit limbs.
//!
//! Only the innermost loops are compiled for each size, as every copy adds to the time of a build.

#[cfg(target_arch = "x86_64")]
use super::adx;
use super::modulus::{Modulus, length_and_zeros};
use super::paths::Path;
use super::slots::Slots;
use super::{limbs, portable};
use crate::execute::plan::{Kind, Operation};

/// result ← (digits·factor + q·p) / 2^(64·rounds), for the q below that power that makes it whole.
///
/// There is at least one round, and a digit for each. The other three have the limbs of a value,
/// and those also hold factor + p. The result is written last, so it may take an operand's place.
///
/// One of two terms adds a second product before it reduces. That term's digits follow the first's,
/// `factor` points to the addresses of both factors, and a value's limbs hold their sum plus p.
pub type Product = unsafe extern "C" fn(
    result: *mut u64,
    digits: *const u64,
    rounds: usize,
    factor: *const u64,
    reducer: *const u64,
    inverse: u64,
);

/// result ← left ± right + offset, without the last carry. The pointers may coincide.
pub type OffsetSum =
    unsafe fn(result: *mut u64, sides: [*const u64; 2], offset: *const u64, limbs: usize);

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
    run: unsafe fn(&mut Scalar, &[Operation], &mut Slots) -> usize,
    /// A sum, and a difference.
    offset_sums: [OffsetSum; 2],
    sum_of_products: Option<Product>,
}

/// Lists the sizes that are compiled, as `limbs: [zeros]`.
macro_rules! sizes {
    ($($limbs:literal: [$($zeros:literal),*]),* $(,)?) => {
        const PORTABLE: &[Code] = &[$($(Code {
            limbs: $limbs,
            zeros: $zeros,
            product: portable::product::<$limbs, $zeros>,
            run: run::<$limbs, portable::Portable>,
            offset_sums: [portable::offset_sum::<false>, portable::offset_sum::<true>],
            sum_of_products: None,
        },)*)*];
        #[cfg(target_arch = "x86_64")]
        const ADX: &[Code] = &[$($(Code {
            limbs: $limbs,
            zeros: $zeros,
            product: adx::product::<$limbs, $zeros>(),
            run: run::<$limbs, adx::Adx>,
            offset_sums: [adx::offset_sum::<$limbs, false>, adx::offset_sum::<$limbs, true>],
            sum_of_products: adx::sum_of_products::<$limbs, $zeros>(),
        },)*)*];
    };
}

// Each named prime has a size that fits it exactly. Any other takes the cheapest that holds it.
sizes! {
    2: [0], 4: [0, 3], 5: [0, 3], 6: [0, 5], 7: [3], 8: [0, 3, 7], 9: [0], 10: [4], 11: [10],
    12: [0, 5], 16: [0, 7], 24: [0, 12], 34: [12], 49: [0, 23], 66: [0],
}

/// Products and sums for one modulus, on one path.
pub struct Scalar {
    /// The constants, on as many limbs as each value has.
    pub field: Modulus,
    code: Code,
    /// The left factor, shifted up so that a whole number of rounds divides by R.
    digits: Vec<u64>,
    /// The same for both terms of a sum of products.
    term_digits: Vec<u64>,
    /// Whether the left factor's own limbs are those digits.
    is_aligned: bool,
    /// What a reduction adds multiples of.
    reducer: Vec<u64>,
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
        let (digits, reducer) = (vec![0; bits.div_ceil(64)], field.reducer(code.zeros).to_vec());
        let is_aligned = bits.is_multiple_of(64) && digits.len() <= code.limbs;
        let term_digits = digits.repeat(2);
        Ok(Self { field, code, digits, term_digits, is_aligned, reducer })
    }

    /// result ← left ± right + offset, without the last carry.
    #[inline(always)]
    pub fn offset_sum(
        &self,
        slots: [usize; 3],
        subtracts: bool,
        offset: &[u64],
        values: &mut Slots,
    ) {
        let ([result, left, right], limbs) = (slots, self.code.limbs);
        assert!(result | left | right < values.count());
        assert!(values.stride() == limbs && offset.len() == limbs);
        let first = values.words().as_mut_ptr();
        // SAFETY: as in `run`, and all four have that many limbs.
        unsafe {
            let sides = [left, right].map(|slot| first.add(slot * limbs).cast_const());
            let sum = self.code.offset_sums[usize::from(subtracts)];
            sum(first.add(result * limbs), sides, offset.as_ptr(), limbs);
        }
    }

    /// Reduces the sum of the products of two pairs of slots, if the path has code for that. The
    /// left factors are below R, and both right factors plus p fit the limbs of a value.
    #[inline]
    pub fn sum_of_products(
        &mut self,
        result: usize,
        terms: [[usize; 2]; 2],
        values: &mut Slots,
    ) -> bool {
        let Some(sum_of_products) = self.code.sum_of_products else { return false };
        let (rounds, limbs) = (self.digits.len(), self.code.limbs);
        for (digits, [left, _]) in self.term_digits.chunks_exact_mut(rounds).zip(terms) {
            limbs::shift_up(digits, values.row(left), 64 * rounds - self.field.bits);
        }
        assert!(result | terms[0][1] | terms[1][1] < values.count() && values.stride() == limbs);
        let (first, reducer) = (values.words().as_mut_ptr(), self.reducer.as_ptr());
        // SAFETY: as in `run`, and the three slots lie inside `values`.
        unsafe {
            let factors = terms.map(|[_, right]| first.add(right * limbs));
            let (digits, factors) = (self.term_digits.as_ptr(), factors.as_ptr().cast());
            let result = first.add(result * limbs);
            sum_of_products(result, digits, rounds, factors, reducer, self.field.inverse);
        }
        true
    }

    /// Carries out the sums, differences and single products that `operations` starts with, modulo
    /// 2p. Tells how many those are.
    #[inline]
    pub fn run(&mut self, operations: &[Operation], values: &mut Slots) -> usize {
        // SAFETY: the `Path` showed that the processor has the code's instructions.
        unsafe { (self.code.run)(self, operations, values) }
    }

    /// Carries out one Montgomery product. The left factor is below R, and the right factor plus p
    /// fits the limbs of a value.
    #[inline]
    pub fn multiply(&mut self, [result, left, right]: [usize; 3], values: &mut [u64]) {
        let limbs = self.code.limbs;
        assert!((result.max(left).max(right) + 1) * limbs <= values.len());
        let row = |slot: usize, first: *mut u64| first.wrapping_add(slot * limbs);
        let first = values.as_mut_ptr();
        // SAFETY: the three slots lie inside `values`.
        unsafe { self.product(row(result, first), row(left, first), row(right, first)) }
    }

    /// As `multiply`, for pointers to the three values.
    #[inline(always)]
    unsafe fn product(&mut self, result: *mut u64, left: *const u64, right: *const u64) {
        let (rounds, reducer) = (self.digits.len(), self.reducer.as_ptr());
        // SAFETY: as in `run`, and the caller vouches for the pointers.
        unsafe {
            let digits = if self.is_aligned { left } else { self.shifted(left) };
            (self.code.product)(result, digits, rounds, right, reducer, self.field.inverse);
        }
    }

    /// Fills `digits` from the value at `left`.
    #[inline(never)]
    unsafe fn shifted(&mut self, left: *const u64) -> *const u64 {
        let shift = 64 * self.digits.len() - self.field.bits;
        // SAFETY: the caller vouches for the pointer.
        let left = unsafe { std::slice::from_raw_parts(left, self.code.limbs) };
        limbs::shift_up(&mut self.digits, left, shift);
        self.digits.as_ptr()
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

/// `Scalar::run`, on a processor that has the path of `S`.
unsafe fn run<const N: usize, S: Sum>(
    scalar: &mut Scalar,
    operations: &[Operation],
    values: &mut Slots,
) -> usize {
    assert!(values.stride() == N);
    let (slots, rows) = (values.count(), values.words().as_mut_ptr().cast::<[u64; N]>());
    let corrections = scalar.field.corrections.as_ptr().cast::<[u64; N]>();
    for (done, operation) in operations.iter().enumerate() {
        let [result, left, right] = operation.slots();
        assert!((result | left | right) < slots);
        // SAFETY: the three slots lie inside `values`, there are three corrections, and the caller
        // vouches for the path.
        unsafe {
            let (result, a, b) = (rows.add(result), rows.add(left), rows.add(right));
            match operation.kind {
                Kind::Add => {
                    let correction = corrections.add(scalar.field.sum_correction(&*a, &*b));
                    S::sum::<N, false>(result, a, b, &*correction)
                }
                Kind::Subtract => {
                    let correction = corrections.add(scalar.field.difference_correction(&*a, &*b));
                    S::sum::<N, true>(result, a, b, &*correction)
                }
                Kind::Multiply => scalar.product(result.cast(), a.cast(), b.cast()),
                _ => return done,
            }
        }
    }
    operations.len()
}
