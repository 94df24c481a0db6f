//! Four products at once in double precision, with AVX2 and FMA. Every step is exact.
//!
//! A limb is an integer of B bits, for a B near 47. A column of the product has two running sums.
//! `high` starts at 2^(52 + B), where doubles are 2^B apart, so `high + a·b` rounds the product to
//! a multiple of 2^B. A second fused operation finds what the rounding lost, and `low` adds that
//! up. B is so small that neither sum changes its exponent, so their bits can be read as integers.

use std::arch::x86_64::*;
use std::ops::RangeInclusive;

use super::Lanes;
use super::frame::{Frame, Vector};
use crate::execute::montgomery::limbs::window;
use crate::execute::montgomery::modulus::Modulus;
use crate::execute::plan::Operation;

const LANES: usize = 4;
/// How many digits one pass over the columns multiplies by. Each has three registers of the 16.
const STRIP: usize = 4;
/// With a shorter modulus, moving values into lanes costs more than the lanes gain.
const SHORTEST_MODULUS: usize = 560;
/// From here to twice as much, doubles are the integers.
const TWO_52: f64 = (1u64 << 52) as f64;

#[derive(Clone, Copy)]
struct Column {
    high: __m256d,
    low: __m256d,
}

struct Fma {
    /// Its digits and its factor hold the bits of doubles.
    frame: Frame<__m256i, LANES>,
    limb_bits: usize,
    /// How many low limbs of p + 1 are zero, and its other limbs.
    zeros: usize,
    reducer: Vec<__m256i>,
    columns: Vec<Column>,
}

/// As `lanes::lanes`. A strip's quotients must not depend on each other, which takes a p + 1 with
/// that many zero limbs.
#[target_feature(enable = "avx2,fma")]
pub fn lanes(field: &Modulus, length: usize, zeros: usize) -> Option<Box<dyn Lanes>> {
    let limbs_of = |limb_bits: usize| (length + 1).div_ceil(limb_bits);
    // A column gets a product for each limb of the factor and of the reducer. Each moves `high` by
    // at most 2^(2B), and `low` by at most 2^(B − 1).
    let is_exact = |bits: usize| 2 * limbs_of(bits) - zeros / bits < 1 << (52 - bits);
    let limb_bits = (32..52).rfind(|&bits| is_exact(bits))?;
    let (limbs, zeros) = (limbs_of(limb_bits), zeros / limb_bits);
    if length < SHORTEST_MODULUS || zeros < STRIP {
        return None;
    }
    let mut reducer = Vec::new();
    for at in zeros..limbs {
        let limb = window(&field.successor, limb_bits * at) % (1 << limb_bits);
        reducer.push(_mm256_castpd_si256(_mm256_set1_pd(limb as f64)));
    }
    let frame = Frame::new(field, limbs, limb_bits, _mm256_setzero_si256());
    let columns = vec![empty_column(limb_bits); frame.digits().len() + limbs];
    Some(Box::new(Fma { frame, limb_bits, zeros, reducer, columns }))
}

impl Lanes for Fma {
    fn batch_sizes(&self) -> RangeInclusive<usize> {
        LANES..=LANES
    }

    fn multiply(&mut self, batch: &[Operation], values: &mut [u64]) {
        // SAFETY: only `lanes` makes an `Fma`, and it needs the same instructions.
        unsafe { multiply(self, batch, values) }
    }
}

#[target_feature(enable = "avx2,fma")]
fn multiply(unit: &mut Fma, batch: &[Operation], values: &mut [u64]) {
    let Fma { frame, limb_bits, zeros, reducer, columns } = unit;
    let mut carries = Carries::new(*limb_bits);
    let mask = carries.mask;
    let rows = frame.rows(batch, values);
    // SAFETY: this function's instructions are all that the frame needs, and the rows are its own.
    unsafe { frame.load(&rows, |limb| to_double(_mm256_and_si256(limb, mask))) };

    let (columns, factor, reducer) = (&mut columns[..], frame.factor(), &reducer[..]);
    let (strips, rest) = frame.digits().as_chunks::<STRIP>();
    let mut at = 0;
    for digits in strips {
        round(digits, factor, reducer, *zeros, &mut columns[at..], &mut carries);
        at += STRIP;
    }
    for &digit in rest {
        round(&[digit], factor, reducer, *zeros, &mut columns[at..], &mut carries);
        at += 1;
    }
    for (limb, column) in frame.product().iter_mut().zip(&mut columns[at..]) {
        *limb = carries.take(column);
    }
    // SAFETY: as above.
    unsafe { frame.store(&rows) };
}

/// Adds digits·factor, and the multiple of p that cancels the lowest `D` columns.
#[inline]
#[target_feature(enable = "avx2,fma")]
fn round<const D: usize>(
    digits: &[__m256i; D],
    factor: &[__m256i],
    reducer: &[__m256i],
    zeros: usize,
    columns: &mut [Column],
    carries: &mut Carries,
) {
    add_product(digits, factor, columns);
    // With p ≡ −1, a column's limb is its quotient, and quotient·p is quotient·(p + 1) less that
    // limb.
    let mut quotients = *digits;
    for (quotient, column) in quotients.iter_mut().zip(&mut columns[..D]) {
        *quotient = to_double(carries.take(column));
    }
    add_product(&quotients, reducer, &mut columns[zeros..]);
}

/// columns ← columns + digits·limbs. A window of `D` columns slides along in registers.
#[inline]
#[target_feature(enable = "avx2,fma")]
fn add_product<const D: usize>(digits: &[__m256i; D], limbs: &[__m256i], columns: &mut [Column]) {
    let columns = &mut columns[..limbs.len() + D - 1];
    let mut window = [columns[0]; D];
    window[..D - 1].copy_from_slice(&columns[..D - 1]);
    let mut step = |limb: __m256i, column: *mut Column| {
        // SAFETY: each limb's column has D − 1 more above it.
        window[D - 1] = unsafe { *column.add(D - 1) };
        for place in 0..D {
            let (a, b) = (_mm256_castsi256_pd(digits[place]), _mm256_castsi256_pd(limb));
            let Column { high, low } = window[place];
            let rounded = _mm256_fmadd_pd(a, b, high);
            let lost = _mm256_fmadd_pd(a, b, _mm256_sub_pd(high, rounded));
            let sum = Column { high: rounded, low: _mm256_add_pd(low, lost) };
            match place {
                // SAFETY: as above.
                0 => unsafe { *column = sum },
                _ => window[place - 1] = sum,
            }
        }
    };
    // Two steps to a turn of the loop save the moves that slide the window.
    let (first, (pairs, rest)) = (columns.as_mut_ptr(), limbs.as_chunks::<2>());
    for (at, &[even, odd]) in pairs.iter().enumerate() {
        step(even, first.wrapping_add(2 * at));
        step(odd, first.wrapping_add(2 * at + 1));
    }
    if let &[last] = rest {
        step(last, first.wrapping_add(2 * pairs.len()));
    }
    columns[limbs.len()..].copy_from_slice(&window[..D - 1]);
}

/// A column that holds 0. `low` starts in the middle of its range, as it also goes down.
#[inline]
#[target_feature(enable = "avx2,fma")]
fn empty_column(limb_bits: usize) -> Column {
    let high = TWO_52 * (1u64 << limb_bits) as f64;
    Column { high: _mm256_set1_pd(high), low: _mm256_set1_pd(1.5 * TWO_52) }
}

/// Turns the columns into limbs, from the lowest up.
struct Carries {
    empty: Column,
    mask: __m256i,
    limb_bits: __m256i,
    /// What the next column gets. It takes away the bits of an empty `low`, and adds `LIFT`.
    carry: __m256i,
    /// What a column's `high` and the top of its total need added, to make the next carry.
    offset: __m256i,
}

impl Carries {
    /// Keeps each total positive, as AVX2 has no signed shift of 64 bits.
    const LIFT: i64 = 1 << 62;

    #[inline]
    #[target_feature(enable = "avx2,fma")]
    fn new(limb_bits: usize) -> Self {
        let (empty, splat) = (empty_column(limb_bits), |word| _mm256_set1_epi64x(word));
        let carry = _mm256_sub_epi64(splat(Self::LIFT), _mm256_castpd_si256(empty.low));
        let excess =
            _mm256_add_epi64(splat(Self::LIFT >> limb_bits), _mm256_castpd_si256(empty.high));
        let (mask, offset) = (splat((1 << limb_bits) - 1), _mm256_sub_epi64(carry, excess));
        Self { empty, mask, limb_bits: splat(limb_bits as i64), carry, offset }
    }

    /// The column's limb, as an integer. The column is left empty for the next batch.
    #[inline]
    #[target_feature(enable = "avx2,fma")]
    fn take(&mut self, column: &mut Column) -> __m256i {
        let Column { high, low } = std::mem::replace(column, self.empty);
        let total = _mm256_add_epi64(_mm256_castpd_si256(low), self.carry);
        let above = _mm256_add_epi64(_mm256_castpd_si256(high), self.offset);
        self.carry = _mm256_add_epi64(above, _mm256_srlv_epi64(total, self.limb_bits));
        _mm256_and_si256(total, self.mask)
    }
}

/// The bits of the doubles that equal these integers, which are below 2^52.
#[inline]
#[target_feature(enable = "avx2,fma")]
fn to_double(integers: __m256i) -> __m256i {
    let base = _mm256_set1_pd(TWO_52);
    _mm256_castpd_si256(_mm256_sub_pd(_mm256_or_pd(_mm256_castsi256_pd(integers), base), base))
}

// SAFETY, in each method: the caller vouches for the processor and the rows.
impl Vector<LANES> for __m256i {
    #[inline(always)]
    unsafe fn load_pair(rows: &[*mut u64; LANES], at: usize) -> [Self; 2] {
        unsafe {
            let row = |lane: usize| rows[lane].add(at).cast();
            let (even, odd) =
                (_mm256_loadu2_m128i(row(2), row(0)), _mm256_loadu2_m128i(row(3), row(1)));
            [_mm256_unpacklo_epi64(even, odd), _mm256_unpackhi_epi64(even, odd)]
        }
    }

    #[inline(always)]
    unsafe fn store_pair(rows: &[*mut u64; LANES], at: usize, [low, high]: [Self; 2]) {
        unsafe {
            let row = |lane: usize| rows[lane].add(at).cast();
            _mm256_storeu2_m128i(row(2), row(0), _mm256_unpacklo_epi64(low, high));
            _mm256_storeu2_m128i(row(3), row(1), _mm256_unpackhi_epi64(low, high));
        }
    }

    #[inline(always)]
    unsafe fn shifted_down(self, bits: u64) -> Self {
        unsafe { _mm256_srlv_epi64(self, _mm256_set1_epi64x(bits as i64)) }
    }

    #[inline(always)]
    unsafe fn or_shifted_up(self, other: Self, bits: u64) -> Self {
        unsafe { _mm256_or_si256(self, _mm256_sllv_epi64(other, _mm256_set1_epi64x(bits as i64))) }
    }
}
