//! Products at twice the width, which are added up and then reduced. It is plain Rust for any size.

use std::ops::Range;

use super::limbs::{self, window};
use super::modulus::Modulus;
use super::slots::Slots;

/// Reduces sums of up to two products, by folds or else by Montgomery's method.
pub struct Wide {
    sizes: Sizes,
    folds: usize,
    /// 2^length − p
    shortfall: Vec<u64>,
    /// Room for a sum, and for what a fold takes from it.
    sum: Vec<u64>,
    high: Vec<u64>,
}

#[derive(Clone, Copy, PartialEq)]
struct Sizes {
    /// The bits of p.
    length: usize,
    /// This and the rest count limbs.
    factor: usize,
    shortfall: usize,
    /// What the first fold takes, and what each later one does.
    high: (usize, usize),
}

/// Those of 2^255 − 19 with guard bits or sums of products. They have code of their own.
const CURVE25519: Sizes = Sizes { length: 255, factor: 5, shortfall: 1, high: (5, 1) };

impl Wide {
    /// For a modulus of `length` bits, and factors of `factor_bits`.
    pub fn new(field: &Modulus, length: usize, factor_bits: usize, folds: usize) -> Self {
        let mut shortfall = vec![0; field.p.len()];
        shortfall[length / 64] = 1 << (length % 64);
        limbs::subtract(&mut shortfall, &field.p);
        let shortfall_bits = limbs::length(&shortfall);
        // A fold never makes a value larger, so the second's size serves for all later ones.
        let first = 2 * factor_bits + 1 - length;
        let second = (first + shortfall_bits).saturating_sub(length) + 1;
        let sizes = Sizes {
            length,
            factor: factor_bits.div_ceil(64),
            shortfall: shortfall_bits.div_ceil(64),
            high: (first.div_ceil(64), second.min(first).div_ceil(64)),
        };
        let room = vec![0; 2 * field.p.len() + field.bits.div_ceil(64) + 1];
        Self { sizes, folds, shortfall, sum: room.clone(), high: room }
    }

    /// result ← the reduced sum of the products of these pairs of slots. False if it is not below 2p.
    #[inline(never)]
    pub fn reduce<const TERMS: usize>(
        &mut self,
        field: &Modulus,
        result: usize,
        products: [[usize; 2]; TERMS],
        values: &mut Slots,
    ) -> bool {
        let Self { sizes, folds, shortfall, sum, high } = self;
        if *folds > 0 && *sizes == CURVE25519 {
            // With constant sizes the loops are unrolled, and these two stay in registers.
            let (mut sum, mut high) = ([0; 11], [0; 5]);
            add_products(&mut sum, products, values, CURVE25519.factor);
            fold(&mut sum, &mut high, shortfall, *folds, CURVE25519);
            return keep(&sum, &field.twice()[..5], values.row_mut(result));
        }
        sum.fill(0);
        add_products(sum, products, values, sizes.factor);
        if *folds > 0 {
            fold(sum, high, shortfall, *folds, *sizes);
            return keep(sum, field.twice(), values.row_mut(result));
        }
        cancel_low_bits(sum, field);
        shift_down(high, sum, field.bits);
        keep(high, field.twice(), values.row_mut(result))
    }
}

/// Copies the low limbs of a value, as many as `limit` has. Tells whether it is below that.
#[inline(always)]
fn keep(value: &[u64], limit: &[u64], result: &mut [u64]) -> bool {
    let mut borrow = false;
    for at in 0..limit.len() {
        (result[at], borrow) = (value[at], value[at].borrowing_sub(limit[at], borrow).1);
    }
    borrow && value[limit.len()..].iter().all(|&limb| limb == 0)
}

#[inline(always)]
fn add_products<const TERMS: usize>(
    sum: &mut [u64],
    products: [[usize; 2]; TERMS],
    values: &Slots,
    limbs: usize,
) {
    for [left, right] in products {
        let (left, right) = (&values.row(left)[..limbs], &values.row(right)[..limbs]);
        // In three parts, as the compiler would not unroll all the rows at once.
        let (third, two_thirds) = (limbs / 3, 2 * limbs / 3);
        let carry = add_rows(sum, left, right, 0..third, false);
        let carry = add_rows(sum, left, right, third..two_thirds, carry);
        let carry = add_rows(sum, left, right, two_thirds..limbs, carry);
        sum[2 * limbs] += u64::from(carry);
    }
}

/// Adds the products of `right` with these limbs of `left`. A carry passes from each row's top limb
/// to the next one's.
#[inline(always)]
fn add_rows(
    sum: &mut [u64],
    left: &[u64],
    right: &[u64],
    rows: Range<usize>,
    mut carry: bool,
) -> bool {
    for at in rows {
        let end = at + right.len();
        let top = limbs::add_row(&mut sum[at..end], right, left[at]);
        (sum[end], carry) = sum[end].carrying_add(top, carry);
    }
    carry
}

/// Adds the multiple of p that makes the sum one of R.
fn cancel_low_bits(sum: &mut [u64], field: &Modulus) {
    let rounds = field.bits.div_ceil(64);
    for at in 0..rounds {
        let mask = if at + 1 == rounds { u64::MAX >> (64 * rounds - field.bits) } else { u64::MAX };
        let quotient = sum[at].wrapping_mul(field.inverse) & mask;
        limbs::add_product(&mut sum[at..], &field.p, quotient);
    }
}

/// So many times, sum ← (sum mod 2^length) + shortfall·(sum div 2^length).
#[inline(always)]
fn fold(sum: &mut [u64], high: &mut [u64], shortfall: &[u64], folds: usize, sizes: Sizes) {
    let shortfall = &shortfall[..sizes.shortfall];
    fold_once(sum, &mut high[..sizes.high.0], shortfall, sizes.length);
    for _ in 1..folds {
        fold_once(sum, &mut high[..sizes.high.1], shortfall, sizes.length);
    }
}

/// `high` has as many limbs as the sum may have above the `length` of p.
#[inline(always)]
fn fold_once(sum: &mut [u64], high: &mut [u64], shortfall: &[u64], length: usize) {
    let split = length / 64;
    shift_down(high, sum, length);
    sum[split] &= (1 << (length % 64)) - 1;
    sum[split + 1..=split + high.len()].fill(0);
    let end = (high.len() + shortfall.len()).max(split + 1);
    for (at, &digit) in shortfall.iter().enumerate() {
        limbs::add_product(&mut sum[at..=end], high, digit);
    }
}

/// result ← the low limbs of value div 2^bits
#[inline(always)]
fn shift_down(result: &mut [u64], value: &[u64], bits: usize) {
    for (at, limb) in result.iter_mut().enumerate() {
        *limb = window(value, bits + 64 * at);
    }
}
