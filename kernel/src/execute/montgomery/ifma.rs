//! Eight products at once with AVX-512 IFMA: each vector holds one 52-bit limb of all eight.

use std::arch::x86_64::*;

use super::modulus::Modulus;
use crate::execute::plan::Operation;

/// The 64-bit lanes of a 512-bit register, each of which computes one product.
pub const LANES: usize = 8;
const LIMB: usize = 52;

/// A modulus's constants, on the limbs of 52 bits that IFMA multiplies.
pub struct Lanes<const N: usize, const ZEROS: usize, const NARROW: usize> {
    /// The modulus's reducer. IFMA ignores the bits above each limb.
    reducer: [u64; NARROW],
    inverse: u64,
    bits: usize,
}

impl<const N: usize, const ZEROS: usize, const NARROW: usize> Lanes<N, ZEROS, NARROW> {
    const NARROW_ZEROS: usize = 64 * ZEROS / LIMB;

    /// Converts the constants from their 64-bit limbs.
    pub fn new(field: &Modulus<N, ZEROS>) -> Self {
        let word = |at: usize| u128::from(field.reducer.get(at).copied().unwrap_or(0));
        let limb = |bit: usize| ((word(bit / 64 + 1) << 64 | word(bit / 64)) >> (bit % 64)) as u64;
        let reducer = std::array::from_fn(|at| limb(LIMB * at));
        Self { reducer, inverse: field.inverse, bits: field.bits }
    }

    /// Computes up to `LANES` products. It reads all their operands before it writes a result.
    #[target_feature(enable = "avx512f,avx512ifma")]
    pub fn multiply(&self, batch: &[Operation], values: &mut [[u64; N]]) {
        let zero = _mm512_setzero_si512();
        let (mut left, mut right) = ([&values[0]; LANES], [&values[0]; LANES]);
        for (lane, operation) in batch.iter().enumerate() {
            left[lane] = &values[operation.left as usize];
            right[lane] = &values[operation.right as usize];
        }
        let (a, wide) = (load(left), load(right));
        let mut b = [zero; NARROW];
        for (at, limb) in b.iter_mut().enumerate() {
            *limb = window(&wide, (LIMB * at) as isize);
        }
        // `a` is shifted up, so that a whole number of rounds divides by R.
        let mut sum = [zero; NARROW];
        for round in (1..=self.bits.div_ceil(LIMB)).rev() {
            self.round(&mut sum, window(&a, self.bits as isize - (LIMB * round) as isize), &b);
        }
        store(&widen(&sum), batch, values);
    }

    /// sum ← (sum + digit·b + q·p) / 2^52. A limb's 12 spare bits keep its carries until the end.
    #[inline]
    #[target_feature(enable = "avx512f,avx512ifma")]
    fn round(&self, sum: &mut [__m512i; NARROW], digit: __m512i, b: &[__m512i; NARROW]) {
        let zero = _mm512_setzero_si512();
        let reducer = |at: usize| _mm512_set1_epi64(self.reducer[at] as i64);
        let mut low = _mm512_madd52lo_epu64(sum[0], digit, b[0]);
        let mut quotient = low;
        if ZEROS == 0 {
            quotient = _mm512_madd52lo_epu64(zero, low, _mm512_set1_epi64(self.inverse as i64));
            low = _mm512_madd52lo_epu64(low, quotient, reducer(0));
        }
        for at in 0..NARROW {
            let mut limb = zero;
            if at + 1 < NARROW {
                limb = _mm512_madd52lo_epu64(sum[at + 1], digit, b[at + 1]);
            }
            limb = _mm512_madd52hi_epu64(limb, digit, b[at]);
            if at + 1 < NARROW && at + 1 >= Self::NARROW_ZEROS {
                limb = _mm512_madd52lo_epu64(limb, quotient, reducer(at + 1));
            }
            if at >= Self::NARROW_ZEROS {
                limb = _mm512_madd52hi_epu64(limb, quotient, reducer(at));
            }
            sum[at] = limb;
        }
        sum[0] = _mm512_add_epi64(sum[0], _mm512_srli_epi64::<52>(low));
    }
}

/// The 64 bits from `bit` up, with zeros beyond both ends.
#[inline]
#[target_feature(enable = "avx512f")]
fn window<const N: usize>(words: &[__m512i; N], bit: isize) -> __m512i {
    let word = |at: isize| words.get(at as usize).copied().unwrap_or(_mm512_setzero_si512());
    let (at, shift) = (bit.div_euclid(64), bit.rem_euclid(64) as i64);
    let low = _mm512_srlv_epi64(word(at), _mm512_set1_epi64(shift));
    _mm512_or_si512(low, _mm512_sllv_epi64(word(at + 1), _mm512_set1_epi64(64 - shift)))
}

/// Resolves the carries, and packs the limbs into words.
#[inline]
#[target_feature(enable = "avx512f")]
fn widen<const N: usize, const NARROW: usize>(limbs: &[__m512i; NARROW]) -> [__m512i; N] {
    let (mut words, mut carry) = ([_mm512_setzero_si512(); N], _mm512_setzero_si512());
    for (at, &limb) in limbs.iter().enumerate() {
        let total = _mm512_add_epi64(limb, carry);
        carry = _mm512_srli_epi64::<52>(total);
        let limb = _mm512_and_si512(total, _mm512_set1_epi64((1 << LIMB) - 1));
        let (word, shift) = (LIMB * at / 64, (LIMB * at % 64) as i64);
        words[word] =
            _mm512_or_si512(words[word], _mm512_sllv_epi64(limb, _mm512_set1_epi64(shift)));
        if word + 1 < N {
            words[word + 1] = _mm512_srlv_epi64(limb, _mm512_set1_epi64(64 - shift));
        }
    }
    words
}

/// The words of a block of eight that lie inside the value.
fn inside<const N: usize>(block: usize) -> __mmask8 {
    u8::MAX >> (LANES * block + LANES).saturating_sub(N)
}

#[inline]
#[target_feature(enable = "avx512f")]
fn load_block<const N: usize>(value: &[u64; N], block: usize) -> __m512i {
    let from = value[LANES * block..].as_ptr().cast();
    // SAFETY: the mask leaves out the words past the value's end.
    unsafe { _mm512_maskz_loadu_epi64(inside::<N>(block), from) }
}

#[inline]
#[target_feature(enable = "avx512f")]
fn store_block<const N: usize>(value: &mut [u64; N], block: usize, words: __m512i) {
    let to = value[LANES * block..].as_mut_ptr().cast();
    // SAFETY: as in `load_block`.
    unsafe { _mm512_mask_storeu_epi64(to, inside::<N>(block), words) }
}

#[inline]
#[target_feature(enable = "avx512f")]
fn load<const N: usize>(values: [&[u64; N]; LANES]) -> [__m512i; N] {
    let mut words = [_mm512_setzero_si512(); N];
    for block in 0..N.div_ceil(LANES) {
        let (first, mut rows) = (LANES * block, [_mm512_setzero_si512(); LANES]);
        for lane in 0..LANES {
            rows[lane] = load_block(values[lane], block);
        }
        let count = LANES.min(N - first);
        words[first..][..count].copy_from_slice(&transpose(rows)[..count]);
    }
    words
}

#[inline]
#[target_feature(enable = "avx512f")]
fn store<const N: usize>(words: &[__m512i; N], batch: &[Operation], values: &mut [[u64; N]]) {
    for block in 0..N.div_ceil(LANES) {
        let (first, mut columns) = (LANES * block, [_mm512_setzero_si512(); LANES]);
        let count = LANES.min(N - first);
        columns[..count].copy_from_slice(&words[first..][..count]);
        for (&row, operation) in transpose(columns).iter().zip(batch) {
            store_block(&mut values[operation.result as usize], block, row);
        }
    }
}

/// Three perfect shuffles transpose an 8 × 8 matrix.
#[inline]
#[target_feature(enable = "avx512f")]
fn transpose(mut rows: [__m512i; LANES]) -> [__m512i; LANES] {
    let low = _mm512_setr_epi64(0, 8, 1, 9, 2, 10, 3, 11);
    let high = _mm512_setr_epi64(4, 12, 5, 13, 6, 14, 7, 15);
    for _ in 0..3 {
        let before = rows;
        for at in 0..LANES / 2 {
            rows[2 * at] = _mm512_permutex2var_epi64(before[at], low, before[at + 4]);
            rows[2 * at + 1] = _mm512_permutex2var_epi64(before[at], high, before[at + 4]);
        }
    }
    rows
}
