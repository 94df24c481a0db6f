//! Four or eight products at once in double precision. Every step is exact.
//!
//! A limb is an integer of B bits, for a B near 47. A column of the product has two running sums.
//! `high` starts at 2^(52 + B), where doubles are 2^B apart, so `high + a·b` rounds the product to
//! a multiple of 2^B. A second fused operation finds what the rounding lost, and `low` adds that
//! up. B is so small that neither sum changes its exponent, so their bits can be read as integers.
//!
//! Each unsafe function here needs a processor that has the vector `V`, and nothing else.

use std::arch::x86_64::{__m256i, __m512i};
use std::ops::RangeInclusive;

use super::Lanes;
use super::frame::Frame;
use super::vector::Vector;
use crate::execute::montgomery::limbs::window;
use crate::execute::montgomery::modulus::Modulus;
use crate::execute::plan::Operation;

/// How many digits one pass over the columns multiplies by. Each has three of AVX2's 16 registers.
const STRIP: usize = 4;
/// With a shorter modulus, moving values into lanes costs more than the lanes gain.
const SHORTEST_MODULUS: usize = 560;
/// Fewer products than this are quicker one by one.
const SMALLEST_BATCH: usize = 4;
/// From here to twice as much, doubles are the integers.
const TWO_52: f64 = (1u64 << 52) as f64;

/// `lanes::lanes` with AVX2 and FMA.
#[target_feature(enable = "avx2,fma")]
pub fn four_lanes(field: &Modulus, length: usize, zeros: usize) -> Option<Box<dyn Lanes>> {
    #[target_feature(enable = "avx2,fma")]
    fn multiply(unit: &mut Fma<__m256i, 4>, batch: &[Operation], values: &mut [u64]) {
        // SAFETY: this function's instructions are the vector's.
        unsafe { unit.multiply_batch(batch, values) }
    }
    // SAFETY: as above.
    Some(Box::new(unsafe { Fma::new(field, length, zeros, multiply) }?))
}

/// `lanes::lanes` with AVX-512.
#[target_feature(enable = "avx512f")]
pub fn eight_lanes(field: &Modulus, length: usize, zeros: usize) -> Option<Box<dyn Lanes>> {
    #[target_feature(enable = "avx512f")]
    fn multiply(unit: &mut Fma<__m512i, 8>, batch: &[Operation], values: &mut [u64]) {
        // SAFETY: this function's instructions are the vector's.
        unsafe { unit.multiply_batch(batch, values) }
    }
    // SAFETY: as above.
    Some(Box::new(unsafe { Fma::new(field, length, zeros, multiply) }?))
}

#[derive(Clone, Copy)]
struct Column<V> {
    high: V,
    low: V,
}

struct Fma<V, const LANES: usize> {
    /// Its digits and its factor hold doubles.
    frame: Frame<V, LANES>,
    limb_bits: usize,
    /// How many low limbs of p + 1 are zero, and its other limbs.
    zeros: usize,
    reducer: Vec<V>,
    columns: Vec<Column<V>>,
    /// `multiply_batch`, compiled with the vector's instructions.
    compiled: unsafe fn(&mut Self, &[Operation], &mut [u64]),
}

impl<V: Vector<LANES> + Send + Sync, const LANES: usize> Lanes for Fma<V, LANES> {
    fn batch_sizes(&self) -> RangeInclusive<usize> {
        SMALLEST_BATCH..=LANES
    }

    fn multiply(&mut self, batch: &[Operation], values: &mut [u64]) {
        // SAFETY: only `new` makes an `Fma`, and it needs the same instructions.
        unsafe { (self.compiled)(self, batch, values) }
    }
}

impl<V: Vector<LANES>, const LANES: usize> Fma<V, LANES> {
    /// A strip's quotients must not depend on each other, which takes a p + 1 with that many zero
    /// limbs.
    #[inline(always)]
    unsafe fn new(
        field: &Modulus,
        length: usize,
        zeros: usize,
        compiled: unsafe fn(&mut Self, &[Operation], &mut [u64]),
    ) -> Option<Self> {
        let limbs_of = |limb_bits: usize| (length + 1).div_ceil(limb_bits);
        // A column gets a product for each limb of the factor and of the reducer. Each moves `high`
        // by at most 2^(2B), and `low` by at most 2^(B − 1).
        let is_exact = |bits: usize| 2 * limbs_of(bits) - zeros / bits < 1 << (52 - bits);
        let limb_bits = (32..52).rfind(|&bits| is_exact(bits))?;
        let (limbs, zeros) = (limbs_of(limb_bits), zeros / limb_bits);
        if length < SHORTEST_MODULUS || zeros < STRIP {
            return None;
        }
        let mut reducer = Vec::new();
        for at in zeros..limbs {
            let limb = window(&field.successor, limb_bits * at) % (1 << limb_bits);
            reducer.push(unsafe { V::splat((limb as f64).to_bits()) });
        }
        let frame = Frame::new(field, limbs, limb_bits, unsafe { V::splat(0) });
        let empty = unsafe { Carries::<V, LANES>::new(limb_bits) }.empty;
        let columns = vec![empty; frame.digits().len() + limbs];
        Some(Self { frame, limb_bits, zeros, reducer, columns, compiled })
    }

    #[inline(always)]
    unsafe fn multiply_batch(&mut self, batch: &[Operation], values: &mut [u64]) {
        let Self { frame, limb_bits, zeros, reducer, columns, .. } = self;
        // SAFETY: the rows are the frame's own.
        unsafe {
            let mut carries = Carries::<V, LANES>::new(*limb_bits);
            let (rows, mask) = (frame.rows(batch, values), carries.mask);
            frame.load(
                &rows,
                #[inline(always)]
                |limb| to_double(limb.and(mask)),
            );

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
            frame.store(&rows);
        }
    }
}

/// Adds digits·factor, and the multiple of p that cancels the lowest `D` columns.
#[inline(always)]
unsafe fn round<V: Vector<LANES>, const LANES: usize, const D: usize>(
    digits: &[V; D],
    factor: &[V],
    reducer: &[V],
    zeros: usize,
    columns: &mut [Column<V>],
    carries: &mut Carries<V, LANES>,
) {
    unsafe {
        add_product(digits, factor, columns);
        // With p ≡ −1, a column's limb is its quotient, and quotient·p is quotient·(p + 1) less
        // that limb.
        let mut quotients = *digits;
        for (quotient, column) in quotients.iter_mut().zip(&mut columns[..D]) {
            *quotient = to_double(carries.take(column));
        }
        add_product(&quotients, reducer, &mut columns[zeros..]);
    }
}

/// columns ← columns + digits·limbs. A window of `D` columns slides along in registers.
#[inline(always)]
unsafe fn add_product<V: Vector<LANES>, const LANES: usize, const D: usize>(
    digits: &[V; D],
    limbs: &[V],
    columns: &mut [Column<V>],
) {
    let columns = &mut columns[..limbs.len() + D - 1];
    let mut window = [columns[0]; D];
    window[..D - 1].copy_from_slice(&columns[..D - 1]);
    // Two steps to a turn of the loop save the moves that slide the window.
    let (first, (pairs, rest)) = (columns.as_mut_ptr(), limbs.as_chunks::<2>());
    // SAFETY: each limb's column has D − 1 more above it.
    unsafe {
        for (at, &[even, odd]) in pairs.iter().enumerate() {
            slide(&mut window, digits, even, first.add(2 * at));
            slide(&mut window, digits, odd, first.add(2 * at + 1));
        }
        if let &[last] = rest {
            slide(&mut window, digits, last, first.add(2 * pairs.len()));
        }
    }
    columns[limbs.len()..].copy_from_slice(&window[..D - 1]);
}

/// Adds digits·limb to the `D` columns from `column` up, and moves the window past the first.
/// Those columns must exist.
#[inline(always)]
unsafe fn slide<V: Vector<LANES>, const LANES: usize, const D: usize>(
    window: &mut [Column<V>; D],
    digits: &[V; D],
    limb: V,
    column: *mut Column<V>,
) {
    unsafe {
        window[D - 1] = *column.add(D - 1);
        for place in 0..D {
            let Column { high, low } = window[place];
            let rounded = high.add_product(digits[place], limb);
            let lost = high.subtract_doubles(rounded).add_product(digits[place], limb);
            let sum = Column { high: rounded, low: low.add_doubles(lost) };
            match place {
                0 => *column = sum,
                _ => window[place - 1] = sum,
            }
        }
    }
}

/// Turns the columns into limbs, from the lowest up.
struct Carries<V, const LANES: usize> {
    /// A column that holds 0. `low` starts in the middle of its range, as it also goes down.
    empty: Column<V>,
    mask: V,
    limb_bits: u64,
    /// What the next column gets. It takes away the bits of an empty `low`, and adds `LIFT`.
    carry: V,
    /// What a column's `high` and the top of its total need added, to make the next carry.
    offset: V,
}

impl<V: Vector<LANES>, const LANES: usize> Carries<V, LANES> {
    /// Keeps each total positive, as AVX2 has no signed shift of 64 bits.
    const LIFT: u64 = 1 << 62;

    #[inline(always)]
    unsafe fn new(limb_bits: usize) -> Self {
        let high = (TWO_52 * (1i64 << limb_bits) as f64).to_bits();
        let low = (1.5 * TWO_52).to_bits();
        let carry = Self::LIFT.wrapping_sub(low);
        let offset = carry.wrapping_sub(high + (Self::LIFT >> limb_bits));
        unsafe {
            Self {
                empty: Column { high: V::splat(high), low: V::splat(low) },
                mask: V::splat((1 << limb_bits) - 1),
                limb_bits: limb_bits as u64,
                carry: V::splat(carry),
                offset: V::splat(offset),
            }
        }
    }

    /// The column's limb, as an integer. The column is left empty for the next batch.
    #[inline(always)]
    unsafe fn take(&mut self, column: &mut Column<V>) -> V {
        let Column { high, low } = std::mem::replace(column, self.empty);
        unsafe {
            let total = low.add(self.carry);
            self.carry = high.add(self.offset).add(total.shifted_down(self.limb_bits));
            total.and(self.mask)
        }
    }
}

/// The doubles that equal these integers, which are below 2^52.
#[inline(always)]
unsafe fn to_double<V: Vector<LANES>, const LANES: usize>(integers: V) -> V {
    unsafe {
        let base = V::splat(TWO_52.to_bits());
        integers.or(base).subtract_doubles(base)
    }
}
