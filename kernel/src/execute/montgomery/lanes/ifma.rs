//! Eight products at once with AVX-512 IFMA, which multiplies integers of 52 bits.

use std::arch::x86_64::*;

use super::frame::Frame;
use super::rows::Batch;
use super::{Lanes, Unit};
use crate::execute::montgomery::limbs::window;
use crate::execute::montgomery::modulus::Modulus;
use crate::execute::montgomery::slots::Slots;
use crate::execute::plan::Operation;

const LANES: usize = 8;
const LIMB_BITS: usize = 52;
/// With a shorter modulus, moving values into lanes costs more than the lanes gain.
const SHORTEST_MODULUS: usize = 191;

/// The code for values of `limbs` limbs, which skips `zeros` low limbs of p + 1.
#[derive(Clone, Copy)]
struct Code {
    limbs: usize,
    zeros: usize,
    product: unsafe fn(&mut Ifma),
}

/// Lists the sizes that are compiled, as `limbs: [zeros]`.
macro_rules! sizes {
    ($($limbs:literal: [$($zeros:literal),*]),* $(,)?) => {
        &[$($(Code { limbs: $limbs, zeros: $zeros, product: product::<$limbs, $zeros> },)*)*]
    };
}

const SIZES: &[Code] = sizes! {
    5: [0, 4], 7: [0, 6], 8: [7], 9: [4], 10: [0, 4, 9], 12: [5], 13: [12], 15: [0, 7], 20: [0, 9],
    30: [0, 14], 42: [14], 60: [0, 28], 82: [0],
};

struct Ifma {
    frame: Frame,
    code: Code,
    /// IFMA ignores the bits above each limb.
    reducer: Vec<u64>,
    inverse: u64,
}

/// As `lanes::unit`.
#[target_feature(enable = "avx512f,avx512ifma")]
pub fn unit(field: &Modulus, length: usize, zeros: usize) -> Option<Unit> {
    if length < SHORTEST_MODULUS {
        return None;
    }
    let fits = |code: &&Code| LIMB_BITS * code.limbs > length && LIMB_BITS * code.zeros <= zeros;
    let code = *SIZES.iter().filter(fits).min_by_key(|code| 2 * code.limbs - code.zeros)?;
    let reducer = (0..code.limbs).map(|at| window(field.reducer(code.zeros), LIMB_BITS * at));
    let frame = Frame::new(field, code.limbs, LIMB_BITS);
    let lanes = Ifma { frame, code, reducer: reducer.collect(), inverse: field.inverse };
    Some(Unit { lanes: Box::new(lanes), batch_sizes: 3..=LANES, narrow: None })
}

impl Lanes for Ifma {
    fn multiply(&mut self, batch: &[Operation], values: &mut Slots) {
        // SAFETY: only `unit` makes an `Ifma`, and it needs the same instructions.
        unsafe { multiply(self, batch, values) }
    }
}

#[target_feature(enable = "avx512f,avx512ifma")]
fn multiply(unit: &mut Ifma, batch: &[Operation], values: &mut Slots) {
    let batch = Batch::<LANES>::new(batch);
    assert!(values.stride() == unit.frame.stride());
    let left = batch.rows(|product| product.left, values);
    let right = batch.rows(|product| product.right, values);
    // SAFETY: this function's instructions are all that the two need, and the rows are slots.
    unsafe {
        unit.frame.load(&left, &right);
        (unit.code.product)(unit);
    }
    let (mask, mut carry) = (_mm512_set1_epi64((1 << LIMB_BITS) - 1), _mm512_setzero_si512());
    for limb in unit.frame.product() {
        let total = _mm512_add_epi64(*limb, carry);
        (*limb, carry) = (_mm512_and_si512(total, mask), _mm512_srli_epi64::<52>(total));
    }
    // SAFETY: as above.
    unsafe { unit.frame.store(&batch.rows(|product| product.result, values)) };
}

/// Each round is sum ← (sum + digit·factor + quotient·p) / 2^52. A limb's 12 spare bits keep its
/// carries until the end.
#[target_feature(enable = "avx512f,avx512ifma")]
fn product<const N: usize, const ZEROS: usize>(unit: &mut Ifma) {
    let zero = _mm512_setzero_si512();
    let (factor, reducer) = (&unit.frame.factor()[..N], &unit.reducer[..N]);
    let reducer = |at: usize| _mm512_set1_epi64(reducer[at] as i64);
    let mut sum = [zero; N];
    for &digit in unit.frame.digits() {
        let mut low = _mm512_madd52lo_epu64(sum[0], digit, factor[0]);
        let mut quotient = low;
        if ZEROS == 0 {
            quotient = _mm512_madd52lo_epu64(zero, low, _mm512_set1_epi64(unit.inverse as i64));
            low = _mm512_madd52lo_epu64(low, quotient, reducer(0));
        }
        for at in 0..N {
            let mut limb = zero;
            if at + 1 < N {
                limb = _mm512_madd52lo_epu64(sum[at + 1], digit, factor[at + 1]);
            }
            limb = _mm512_madd52hi_epu64(limb, digit, factor[at]);
            if at + 1 < N && at + 1 >= ZEROS {
                limb = _mm512_madd52lo_epu64(limb, quotient, reducer(at + 1));
            }
            if at >= ZEROS {
                limb = _mm512_madd52hi_epu64(limb, quotient, reducer(at));
            }
            sum[at] = limb;
        }
        sum[0] = _mm512_add_epi64(sum[0], _mm512_srli_epi64::<52>(low));
    }
    unit.frame.product()[..N].copy_from_slice(&sum);
}
