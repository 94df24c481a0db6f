//! Eight products at once with AVX-512 IFMA, which multiplies integers of 52 bits.

use std::arch::x86_64::*;

use super::narrow::{Narrow, Sums};
use super::rows::Batch;
use super::vector::Vector;
use super::{Multiply, Unit, x86};
use crate::execute::montgomery::limbs::window;
use crate::execute::montgomery::modulus::Modulus;
use crate::execute::montgomery::slots::Slots;
use crate::execute::plan::Operation;

const LANES: usize = 8;
const LIMB_BITS: usize = 52;
/// With a shorter modulus, moving values into lanes costs more than the lanes gain.
const SHORTEST_MODULUS: usize = 191;
/// A sum picks its correction from the top limbs alone, and with fewer bits in them it would often
/// be in doubt. So up to 9 bits widen the limb below, rather than start their own.
const FEWEST_TOP_BITS: usize = 10;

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
    code: Code,
    /// How many limbs a value has in its slot. The code may work on more.
    limbs: usize,
    rounds: usize,
    /// The left operand moves up by this many bits, so that a whole number of rounds divides by R.
    shift: usize,
    /// The limbs of a batch's operands, with zeros above them.
    left: Vec<__m512i>,
    right: Vec<__m512i>,
    product: Vec<__m512i>,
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
    let limbs = (length + 1 - FEWEST_TOP_BITS) / LIMB_BITS + 1;
    let rounds = field.bits.div_ceil(LIMB_BITS);
    // Limbs move in fours, so up to three follow the last. Those of a product stay zero.
    let room = vec![_mm512_setzero_si512(); rounds.max(code.limbs) + 3];
    let mut unit = Ifma {
        code,
        limbs,
        left: room.clone(),
        rounds,
        shift: rounds * LIMB_BITS - field.bits,
        right: room.clone(),
        product: room,
        reducer: reducer.collect(),
        inverse: field.inverse,
    };
    // Three short vectors add quicker than two long ones that are not full.
    let (width, sums): (_, Sums) = match limbs {
        9..=12 => (4, x86::sums_of_four_lanes),
        _ => (8, x86::sums_of_eight_lanes),
    };
    // SAFETY: this function's instructions include those of both.
    let narrow = unsafe { Narrow::new(field, LIMB_BITS, limbs, width, sums) };
    // Small values have a copy with unrolled loops, as moving them takes much of their time.
    // SAFETY: the closure has this function's instructions.
    let multiply: Multiply = Box::new(move |batch, values| match values.stride() {
        12 => unsafe { multiply_words(&mut unit, 12, batch, values) },
        _ => unsafe { multiply_words(&mut unit, limbs.next_multiple_of(4), batch, values) },
    });
    Some(Unit { multiply, batch_sizes: 2..=LANES, narrow })
}

/// A `Multiply`, for limbs that lie in the first `words` of each slot.
///
/// # Safety
/// The processor has AVX-512 with IFMA.
#[inline(always)]
unsafe fn multiply_words(unit: &mut Ifma, words: usize, batch: &[Operation], values: &mut Slots) {
    let (batch, limbs) = (Batch::<LANES>::new(batch), unit.limbs);
    assert!(words <= values.stride());
    // SAFETY: the caller vouches for the processor, and the rows are slots.
    unsafe {
        load(&batch.rows(|product| product.left, values), words, limbs, &mut unit.left);
        load(&batch.rows(|product| product.right, values), words, limbs, &mut unit.right);
        (unit.code.product)(unit);
        // A wide top limb takes back what the product has above it.
        let above = _mm512_slli_epi64::<52>(unit.product[limbs]);
        unit.product[limbs - 1] = unit.product[limbs - 1].add(above);
        let rows = batch.rows(|product| product.result, values);
        for (group, &four) in unit.product[..words].as_chunks().0.iter().enumerate() {
            __m512i::store_four(&rows, 4 * group, four);
        }
    }
}

/// Gives each row a lane of `operand`. The rows have that many `words`, which start with `limbs`.
///
/// # Safety
/// The processor has AVX-512.
#[inline(always)]
unsafe fn load(rows: &[*mut u64; LANES], words: usize, limbs: usize, operand: &mut [__m512i]) {
    unsafe {
        for (group, four) in operand[..words].as_chunks_mut().0.iter_mut().enumerate() {
            *four = __m512i::load_four(rows, 4 * group);
        }
        // Up to three words that mean nothing came with the last limbs.
        operand[limbs..limbs + 3].fill(_mm512_setzero_si512());
    }
}

/// What a total that is not negative has above its limb.
#[inline]
#[target_feature(enable = "avx512f")]
fn carry_of(total: __m512i) -> __m512i {
    _mm512_srli_epi64::<52>(total)
}

/// `product` ← `left`·`right` / R. Each round is sum ← (sum + digit·factor + quotient·p) / 2^52. A
/// limb's 12 spare bits keep its carries until the end.
#[target_feature(enable = "avx512f,avx512ifma")]
fn product<const N: usize, const ZEROS: usize>(unit: &mut Ifma) {
    let (zero, mask) = (_mm512_setzero_si512(), _mm512_set1_epi64((1 << LIMB_BITS) - 1));
    let reducer = &unit.reducer[..N];
    let reducer = |at: usize| _mm512_set1_epi64(reducer[at] as i64);

    // IFMA would ignore what a narrow limb has above its 52 bits, so each carry must move on.
    let (mut factor, mut carry) = ([zero; N], zero);
    for (limb, &narrow) in factor.iter_mut().zip(&unit.right[..N]) {
        *limb = _mm512_add_epi64(narrow, carry);
        carry = carry_of(*limb);
    }

    let [up, down] =
        [unit.shift, LIMB_BITS - unit.shift].map(|bits| _mm512_set1_epi64(bits as i64));
    let (mut sum, mut below) = ([zero; N], zero);
    for &narrow in &unit.left[..unit.rounds] {
        let limb = _mm512_add_epi64(narrow, carry_of(below));
        // SAFETY: this function's instructions are the vector's.
        let digit = unsafe { below.and(mask).shifted_down(down).or_shifted_up(limb, up) };
        below = limb;
        let mut low = _mm512_madd52lo_epu64(sum[0], digit, factor[0]);
        let mut quotient = low;
        if ZEROS == 0 {
            quotient = _mm512_madd52lo_epu64(zero, low, _mm512_set1_epi64(unit.inverse as i64));
            low = _mm512_madd52lo_epu64(low, quotient, reducer(0));
        }
        let mut advance = |at: usize| {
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
        };
        // Within each range the tests above never change, so a loop too long to unroll has none.
        for at in 0..ZEROS.saturating_sub(1) {
            advance(at);
        }
        if ZEROS > 0 {
            advance(ZEROS - 1);
        }
        for at in ZEROS..N - 1 {
            advance(at);
        }
        advance(N - 1);
        sum[0] = _mm512_add_epi64(sum[0], carry_of(low));
    }

    // Narrow limbs need each carry to move only to the next.
    let mut below = zero;
    for (limb, total) in unit.product[..N].iter_mut().zip(sum) {
        *limb = _mm512_add_epi64(_mm512_and_si512(total, mask), carry_of(below));
        below = total;
    }
}
