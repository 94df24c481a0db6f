//! Products at twice the width, which are added up before they are reduced.
//!
//! Only `Rows` are compiled for each size. All loops over them are compiled once.

use super::limbs::{self, window};
use super::{Scalar, Slots};

/// sum ← sum + digit·factor, on `limbs` limbs. It returns the carry.
pub type AddProduct = unsafe fn(sum: *mut u64, factor: *const u64, digit: u64, limbs: usize) -> u64;

/// result ← left ± right + offset, on `limbs` limbs. The pointers may coincide.
pub type Sum =
    unsafe fn(result: *mut u64, sides: [*const u64; 2], offset: *const u64, limbs: usize);

/// One path's passes over values of one size. Some are compiled for it, and ignore their `limbs`.
#[derive(Clone, Copy)]
pub struct Rows {
    pub limbs: usize,
    /// The low limbs of p + 1 that are zero, and which `reducer` leaves out.
    pub zeros: usize,
    pub factor: AddProduct,
    pub reducer: AddProduct,
    /// A sum, and a difference.
    pub sums: [Sum; 2],
}

impl Rows {
    /// result ← left ± right + offset, without the last carry.
    #[inline(always)]
    pub fn sum(&self, values: &mut Slots, slots: [usize; 3], subtracts: bool, offset: &[u64]) {
        let ([result, left, right], limbs) = (slots, self.limbs);
        assert!(result | left | right < values.count());
        assert!(values.stride() == limbs && offset.len() == limbs);
        let first = values.words().as_mut_ptr();
        // SAFETY: all four have that many limbs, and the `Scalar` vouched for the processor.
        unsafe {
            let sides = [left, right].map(|slot| first.add(slot * limbs).cast_const());
            let sum = self.sums[usize::from(subtracts)];
            sum(first.add(result * limbs), sides, offset.as_ptr(), limbs);
        }
    }
}

/// A sum of products, and the reduction that empties it.
pub struct Accumulator {
    rows: Rows,
    sum: Vec<u64>,
    /// The limbs of a factor that may be other than 0.
    digits: usize,
    reduction: Reduction,
}

enum Reduction {
    /// R = 2^bits. `inverse` is −1/p modulo 2^64.
    Montgomery { bits: usize, inverse: u64, reducer: Vec<u64> },
    /// p = 2^bits − `shortfall`. `high` has room for what a fold takes from above those bits.
    Folds { count: usize, bits: usize, shortfall: Vec<u64>, high: Vec<u64> },
}

impl Accumulator {
    /// An empty one, for a modulus of `length` bits. With no `folds` it reduces as `scalar` does.
    pub fn new(scalar: &Scalar, length: usize, factor_bits: usize, folds: usize) -> Self {
        let (field, rows) = (&scalar.field, scalar.rows());
        let room = rows.limbs + rows.limbs.max(field.bits.div_ceil(64)) + 1;
        let reduction = if folds == 0 {
            let reducer = field.reducer(rows.zeros)[rows.zeros..].to_vec();
            Reduction::Montgomery { bits: field.bits, inverse: field.inverse, reducer }
        } else {
            let mut shortfall = vec![0; rows.limbs];
            shortfall[length / 64] = 1 << (length % 64);
            limbs::subtract(&mut shortfall, &field.p);
            shortfall.truncate(limbs::used(&shortfall));
            Reduction::Folds { count: folds, bits: length, shortfall, high: vec![0; room] }
        };
        Self { rows, sum: vec![0; room], digits: factor_bits.div_ceil(64), reduction }
    }

    /// Adds left·right.
    pub fn add_product(&mut self, left: &[u64], right: &[u64]) {
        let (limbs, mut carry) = (self.rows.limbs, false);
        assert!(right.len() == limbs);
        for (at, &digit) in left[..self.digits].iter().enumerate() {
            let row = &mut self.sum[at..=at + limbs];
            // SAFETY: both have that many limbs, and the `Scalar` vouched for the processor.
            let top = unsafe { (self.rows.factor)(row.as_mut_ptr(), right.as_ptr(), digit, limbs) };
            (row[limbs], carry) = row[limbs].carrying_add(top, carry);
        }
        limbs::add_limb(&mut self.sum[self.digits + limbs..], carry.into());
    }

    /// Moves the reduced sum to `result`. False if that has too few limbs for it.
    pub fn reduce(&mut self, result: &mut [u64]) -> bool {
        let Self { rows, sum, reduction, .. } = self;
        let fits = match reduction {
            Reduction::Montgomery { bits, inverse, reducer } => {
                cancel_low_bits(sum, *bits, *inverse, reducer, rows);
                shift_down(result, sum, *bits);
                true
            }
            Reduction::Folds { count, bits, shortfall, high } => {
                let mut used = sum.len();
                for _ in 0..*count {
                    used = fold(sum, used, *bits, shortfall, high);
                }
                result.copy_from_slice(&sum[..result.len()]);
                limbs::used(&sum[..used]) <= result.len()
            }
        };
        sum.fill(0);
        fits
    }
}

/// Adds the multiple of p that makes the sum one of 2^bits. The bits below those are left wrong.
fn cancel_low_bits(sum: &mut [u64], bits: usize, inverse: u64, reducer: &[u64], rows: &Rows) {
    let (rounds, mut carry) = (bits.div_ceil(64), false);
    for at in 0..rounds {
        let mask = if at + 1 == rounds { u64::MAX >> (64 * rounds - bits) } else { u64::MAX };
        // With p ≡ −1, adding quotient·p cancels the low limb and adds quotient·(p + 1) above it.
        let quotient = if rows.zeros == 0 { sum[at].wrapping_mul(inverse) } else { sum[at] } & mask;
        let (row, limbs) = (&mut sum[at + rows.zeros..=at + rows.limbs], reducer.len());
        // SAFETY: both have the limbs above the zeros, and the `Scalar` vouched for the processor.
        let top = unsafe { (rows.reducer)(row.as_mut_ptr(), reducer.as_ptr(), quotient, limbs) };
        (row[limbs], carry) = row[limbs].carrying_add(top, carry);
    }
    limbs::add_limb(&mut sum[rounds + rows.limbs..], carry.into());
}

/// sum ← (sum mod 2^bits) + shortfall·(sum div 2^bits). Its limbs from `used` up are 0, and as that
/// makes it no larger, they stay so. Returns a new such count.
fn fold(sum: &mut [u64], used: usize, bits: usize, shortfall: &[u64], high: &mut [u64]) -> usize {
    let (used, split) = (limbs::used(&sum[..used]), bits / 64);
    if used > split {
        let high = &mut high[..used - split];
        shift_down(high, sum, bits);
        sum[split] &= (1 << (bits % 64)) - 1;
        sum[split + 1..used].fill(0);
        for (at, &digit) in shortfall.iter().enumerate() {
            limbs::add_product(&mut sum[at..], high, digit);
        }
    }
    used
}

/// result ← the low limbs of value div 2^bits
#[inline(always)]
fn shift_down(result: &mut [u64], value: &[u64], bits: usize) {
    for (at, limb) in result.iter_mut().enumerate() {
        *limb = window(value, bits + 64 * at);
    }
}
