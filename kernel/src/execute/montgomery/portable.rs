//! Products and sums in plain Rust, for any processor.

use std::slice;

use super::limbs::{self, multiply_add};
use super::scalar::Sum;

/// The sum of the `portable` path.
pub struct Portable;

impl Sum for Portable {
    #[inline(always)]
    unsafe fn sum<const N: usize, const SUBTRACT: bool>(
        result: *mut [u64; N],
        left: *const [u64; N],
        right: *const [u64; N],
        correction: &[u64; N],
    ) {
        // SAFETY: the caller vouches for the pointers, and the write comes after both reads.
        unsafe {
            let mut sum = *left;
            match SUBTRACT {
                true => limbs::subtract(&mut sum, &*right),
                false => limbs::add(&mut sum, &*right),
            }
            limbs::add(&mut sum, correction);
            *result = sum;
        }
    }
}

/// A `Product`. Each round is sum ← (sum + digit·factor + quotient·p) / 2^64.
pub unsafe extern "C" fn product<const N: usize, const ZEROS: usize>(
    result: *mut u64,
    digits: *const u64,
    rounds: usize,
    factor: *const u64,
    reducer: *const u64,
    inverse: u64,
) {
    // SAFETY: the caller vouches for the lengths.
    let (digits, factor, reducer): (_, &[u64; N], &[u64; N]) =
        unsafe { (slice::from_raw_parts(digits, rounds), &*factor.cast(), &*reducer.cast()) };
    const { assert!(N >= 2, "each half of a row starts above limb 0") };
    let mut sum = [0; N];
    for digit in digits {
        let (low, mut carry) = multiply_add(*digit, factor[0], sum[0], 0);
        // In two halves, as the compiler would not unroll a long row.
        for at in 1..N / 2 {
            (sum[at - 1], carry) = multiply_add(*digit, factor[at], sum[at], carry);
        }
        for at in N / 2..N {
            (sum[at - 1], carry) = multiply_add(*digit, factor[at], sum[at], carry);
        }
        sum[N - 1] = carry;
        // With p ≡ −1, adding low·p cancels the low limb and adds low·(p + 1) above it.
        let quotient = if ZEROS == 0 { low.wrapping_mul(inverse) } else { low };
        carry = if ZEROS == 0 { quotient.carrying_mul(reducer[0], low).1 } else { 0 };
        for at in ZEROS.max(1)..N {
            (sum[at - 1], carry) = multiply_add(quotient, reducer[at], sum[at - 1], carry);
        }
        sum[N - 1] += carry;
    }
    // SAFETY: `result` is N limbs, and the operands are no longer in use.
    unsafe { *result.cast() = sum };
}

/// An `OffsetSum` of any size, as unrolled copies would add to the time of a build.
pub unsafe fn offset_sum<const SUBTRACT: bool>(
    result: *mut u64,
    [left, right]: [*const u64; 2],
    offset: *const u64,
    count: usize,
) {
    // To subtract is to add the complement and 1.
    let (flip, mut carry) = (u64::from(SUBTRACT).wrapping_neg(), u128::from(SUBTRACT));
    for at in 0..count {
        // SAFETY: the caller vouches for the lengths, and a limb is written after it is read.
        unsafe {
            let terms = [*left.add(at), *right.add(at) ^ flip, *offset.add(at)];
            let total = terms.into_iter().map(u128::from).sum::<u128>() + carry;
            (*result.add(at), carry) = (total as u64, total >> 64);
        }
    }
}
