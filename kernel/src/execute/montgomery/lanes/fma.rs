//! Four or eight products at once in double precision. Every step is exact.
//!
//! A limb is an integer of B bits, for a B near 47. A column of the product has two running sums.
//! `high` starts just above 2^(52 + B), where doubles are 2^B apart, so `high + a·b` rounds the product to
//! a multiple of 2^B. A second fused operation finds what the rounding lost, and `low` adds that
//! up. B is so small that neither sum changes its exponent, so their bits can be read as integers.
//!
//! Each unsafe function here needs a processor that has the vector `V`, and nothing else.

use std::arch::x86_64::{__m256i, __m512i};
use std::ops::RangeInclusive;

use super::narrow::{self, Narrow};
use super::rows::Batch;
use super::vector::Vector;
use super::{Lanes, Unit};
use crate::execute::montgomery::limbs::window;
use crate::execute::montgomery::modulus::Modulus;
use crate::execute::montgomery::slots::Slots;
use crate::execute::plan::Operation;

/// With a shorter modulus, batches cost more than the lanes gain.
const SHORTEST_MODULUS: usize = 560;
/// A p + 1 with fewer zero limbs makes the strips of the reduction too narrow to pay.
const FEWEST_ZEROS: usize = 4;
/// Sums go by the top limb. With fewer bits in it, too many would be in doubt.
const FEWEST_TOP_BITS: usize = 12;
/// Fewer products than this are quicker one by one.
const SMALLEST_BATCH: usize = 3;
/// From here to twice as much, doubles are the integers.
const TWO_52: f64 = (1u64 << 52) as f64;

/// Defines `lanes::unit` for one kind of vector, and compiles the code that it needs. A strip
/// takes three registers for each limb of its width.
macro_rules! compile {
    ($name:ident, $features:literal, $vector:ty, $lanes:literal, strips: $($width:literal)*) => {
        #[doc = concat!("`lanes::unit`, with ", $features, ".")]
        #[target_feature(enable = $features)]
        pub fn $name(field: &Modulus, length: usize, zeros: usize) -> Option<Unit> {
            type V = $vector;
            // SAFETY, in all three: the function's instructions are the vector's.
            #[target_feature(enable = $features)]
            fn multiply(unit: &mut Fma<V, $lanes>, batch: &[Operation], values: &mut Slots) {
                unsafe { unit.multiply_batch(batch, values) }
            }
            #[target_feature(enable = $features)]
            fn strip<const D: usize>(held: &[V], limbs: &[V], columns: &mut [Column<V>]) {
                unsafe { add_strip::<V, $lanes, D>(held, limbs, columns) }
            }
            #[target_feature(enable = $features)]
            fn sums(form: &Narrow, operations: &[Operation], values: &mut Slots) -> usize {
                unsafe { narrow::sums::<V, $lanes>(form, operations, values) }
            }
            let (limb_bits, limbs) = limbs_for(length, zeros)?;
            let code = Code { multiply, strips: &[$(strip::<$width>),*] };
            // SAFETY: so are those of this function.
            unsafe {
                let form = Narrow::new(field, limb_bits, limbs, $lanes, sums);
                let lanes = Box::new(Fma::new(field, &form, zeros / limb_bits, code));
                Some(Unit { lanes, narrow: Some(form) })
            }
        }
    };
}

compile!(four_lanes, "avx2,fma", __m256i, 4, strips: 1 2 3 4);
compile!(eight_lanes, "avx512f", __m512i, 8, strips: 1 2 3 4 5 6 7 8);

/// The widest limbs that keep every step exact, and how many hold 2p, if lanes pay at all.
fn limbs_for(length: usize, zeros: usize) -> Option<(usize, usize)> {
    let limbs_of = |bits: usize| (length + 1).div_ceil(bits);
    // A column gets a product for each limb of the factor and of the reducer. Each moves `high`
    // by about 2^(2B) at most, and `low` by 2^(B − 1). One product's room is left for the excess
    // of narrow limbs, and for `high` to start above its least value.
    let is_exact = |bits: usize| 2 * limbs_of(bits) - zeros / bits < 1 << (52 - bits);
    let top_bits = |bits: usize| length % bits + 1;
    let bits = (32..52).rfind(|&bits| is_exact(bits) && top_bits(bits) >= FEWEST_TOP_BITS)?;
    (length >= SHORTEST_MODULUS && zeros / bits >= FEWEST_ZEROS).then_some((bits, limbs_of(bits)))
}

#[derive(Clone, Copy)]
struct Column<V> {
    high: V,
    low: V,
}

/// `add_strip`, for one width.
type Strip<V> = unsafe fn(held: &[V], limbs: &[V], columns: &mut [Column<V>]);

/// The functions that are compiled with a vector's instructions.
struct Code<V: 'static, const LANES: usize> {
    multiply: unsafe fn(&mut Fma<V, LANES>, &[Operation], &mut Slots),
    /// From the width 1 up.
    strips: &'static [Strip<V>],
}

struct Fma<V: 'static, const LANES: usize> {
    /// Those of a value.
    limbs: usize,
    /// The limbs of the operands, as doubles. The product's then take the place of the left ones.
    left: Vec<V>,
    right: Vec<V>,
    columns: Vec<Column<V>>,
    /// How many limbs of the left operand one strip multiplies by.
    width: usize,
    /// How many low limbs of p + 1 are zero, and its other limbs.
    zeros: usize,
    reducer: Vec<V>,
    /// The limbs of R, each of which has a quotient.
    rounds: usize,
    /// Room for the quotients of one strip.
    quotients: Vec<V>,
    last_round: LastRound<V>,
    /// As they are before a batch's first column.
    carries: Carries<V, LANES>,
    code: Code<V, LANES>,
}

/// R may end inside a limb. The last quotient is then shorter, and the product starts in its column.
#[derive(Clone, Copy)]
struct LastRound<V> {
    mask: V,
    bits: V,
    /// Those of its limb that are above R.
    other_bits: V,
}

impl<V: Vector<LANES> + Send + Sync, const LANES: usize> Lanes for Fma<V, LANES> {
    fn batch_sizes(&self) -> RangeInclusive<usize> {
        SMALLEST_BATCH..=LANES
    }

    fn multiply(&mut self, batch: &[Operation], values: &mut Slots) {
        // SAFETY: only `new` makes an `Fma`, and it needs the same instructions.
        unsafe { (self.code.multiply)(self, batch, values) }
    }
}

impl<V: Vector<LANES>, const LANES: usize> Fma<V, LANES> {
    #[inline(always)]
    unsafe fn new(field: &Modulus, form: &Narrow, zeros: usize, code: Code<V, LANES>) -> Self {
        let Narrow { limb_bits, limbs, stride, .. } = *form;
        let (rounds, widest) = (field.bits.div_ceil(limb_bits), code.strips.len());
        let last_bits = (field.bits - (rounds - 1) * limb_bits) as u64;
        let even_width = |count: usize, most: usize| count.div_ceil(count.div_ceil(most));
        unsafe {
            let (zero, carries) = (V::splat(0), Carries::new(limb_bits));
            let mut reducer = Vec::new();
            for at in zeros..limbs {
                let limb = window(&field.successor, limb_bits * at) % (1 << limb_bits);
                reducer.push(V::splat((limb as f64).to_bits()));
            }
            Self {
                limbs,
                left: vec![zero; stride],
                right: vec![zero; stride],
                columns: vec![carries.empty; rounds + limbs],
                width: even_width(limbs, widest),
                zeros,
                reducer,
                rounds,
                // A quotient changes the columns from `zeros` up, so that many are independent.
                quotients: vec![zero; even_width(rounds, widest.min(zeros))],
                last_round: LastRound {
                    mask: V::splat((1 << last_bits) - 1),
                    bits: V::splat(last_bits),
                    other_bits: V::splat(limb_bits as u64 - last_bits),
                },
                carries,
                code,
            }
        }
    }

    #[inline(always)]
    unsafe fn multiply_batch(&mut self, batch: &[Operation], values: &mut Slots) {
        let (batch, limbs) = (Batch::<LANES>::new(batch), self.limbs);
        let (fours, mut carries) = (limbs.div_ceil(4), self.carries);
        assert!(4 * fours <= values.stride());
        // SAFETY: each row has that many fours.
        unsafe {
            load(&batch.rows(|product| product.left, values), &mut self.left[..4 * fours]);
            load(&batch.rows(|product| product.right, values), &mut self.right[..4 * fours]);

            let mut at = 0;
            for held in self.left[..limbs].chunks(self.width) {
                self.code.strips[held.len() - 1](
                    held,
                    &self.right[..limbs],
                    &mut self.columns[at..],
                );
                at += held.len();
            }

            let mut below = self.reduce(&mut carries);
            let LastRound { bits, other_bits, .. } = self.last_round;
            for (limb, column) in self.left.iter_mut().zip(&mut self.columns[self.rounds..]) {
                let above = carries.take(column);
                *limb = below.shifted_down(bits).or_shifted_up(above, other_bits).and(carries.mask);
                below = above;
            }

            let rows = batch.rows(|product| product.result, values);
            for (group, &four) in self.left[..4 * fours].as_chunks().0.iter().enumerate() {
                V::store_four(&rows, 4 * group, four);
            }
        }
    }

    /// Adds the multiple of p that cancels all bits below R. Gives the limb in which R ends.
    ///
    /// With p ≡ −1, a column's limb is its quotient, and quotient·p is quotient·(p + 1) less that
    /// limb.
    #[inline(always)]
    unsafe fn reduce(&mut self, carries: &mut Carries<V, LANES>) -> V {
        let (mut at, mut limb) = (0, carries.mask);
        while at < self.rounds {
            let width = self.quotients.len().min(self.rounds - at);
            let held = &mut self.quotients[..width];
            unsafe {
                for (quotient, column) in held.iter_mut().zip(&mut self.columns[at..]) {
                    limb = carries.take(column);
                    *quotient = to_double(limb);
                }
                if at + width == self.rounds {
                    held[width - 1] = to_double(limb.and(self.last_round.mask));
                }
                self.code.strips[width - 1](
                    held,
                    &self.reducer,
                    &mut self.columns[at + self.zeros..],
                );
            }
            at += width;
        }
        limb
    }
}

/// Gives each row a lane of `limbs`, as doubles. The rows have that many words.
#[inline(always)]
unsafe fn load<V: Vector<LANES>, const LANES: usize>(rows: &[*mut u64; LANES], limbs: &mut [V]) {
    for (group, four) in limbs.as_chunks_mut::<4>().0.iter_mut().enumerate() {
        unsafe {
            let [a, b, c, d] = V::load_four(rows, 4 * group);
            *four = [to_double(a), to_double(b), to_double(c), to_double(d)];
        }
    }
}

/// columns ← columns + held·limbs. The `D` limbs of `held` stay in registers, and so does a window
/// of `D` columns, which slides up by one for each of `limbs`.
#[inline(always)]
unsafe fn add_strip<V: Vector<LANES>, const LANES: usize, const D: usize>(
    held: &[V],
    limbs: &[V],
    columns: &mut [Column<V>],
) {
    let (held, columns) = (&held[..D], &mut columns[..limbs.len() + D - 1]);
    let mut window = [columns[0]; D];
    window[..D - 1].copy_from_slice(&columns[..D - 1]);
    for (at, &limb) in limbs.iter().enumerate() {
        // SAFETY: each limb's column has D − 1 more above it.
        unsafe {
            let column = columns.as_mut_ptr().add(at);
            window[D - 1] = *column.add(D - 1);
            for place in 0..D {
                let Column { high, low } = window[place];
                let rounded = high.add_product(held[place], limb);
                let lost = high.subtract_doubles(rounded).add_product(held[place], limb);
                let sum = Column { high: rounded, low: low.add_doubles(lost) };
                match place {
                    0 => *column = sum,
                    _ => window[place - 1] = sum,
                }
            }
        }
    }
    columns[limbs.len()..].copy_from_slice(&window[..D - 1]);
}

/// Turns the columns into limbs, from the lowest up.
#[derive(Clone, Copy)]
struct Carries<V, const LANES: usize> {
    /// A column that holds 0. `low` starts in the middle of its range, as it also goes down.
    empty: Column<V>,
    mask: V,
    limb_bits: V,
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
        // A top limb of −1 takes a little away from `high`, so that starts with half a product.
        let high = (TWO_52 * (1i64 << limb_bits) as f64).to_bits() + (1 << (limb_bits - 1));
        let low = (1.5 * TWO_52).to_bits();
        let carry = Self::LIFT.wrapping_sub(low);
        let offset = carry.wrapping_sub(high + (Self::LIFT >> limb_bits));
        unsafe {
            Self {
                empty: Column { high: V::splat(high), low: V::splat(low) },
                mask: V::splat((1 << limb_bits) - 1),
                limb_bits: V::splat(limb_bits as u64),
                carry: V::splat(carry),
                offset: V::splat(offset),
            }
        }
    }

    /// The column's limb, as an integer. The column is left empty for the next batch.
    #[inline(always)]
    unsafe fn take(&mut self, column: &mut Column<V>) -> V {
        let Column { high, low } = *column;
        (column.high, column.low) = (self.empty.high, self.empty.low);
        unsafe {
            let total = low.add(self.carry);
            self.carry = high.add(self.offset).add(total.shifted_down(self.limb_bits));
            total.and(self.mask)
        }
    }
}

/// The doubles that equal these integers, which are signed and lie within 2^51 of zero.
#[inline(always)]
unsafe fn to_double<V: Vector<LANES>, const LANES: usize>(integers: V) -> V {
    unsafe {
        let base = V::splat((1.5 * TWO_52).to_bits());
        integers.add(base).subtract_doubles(base)
    }
}
