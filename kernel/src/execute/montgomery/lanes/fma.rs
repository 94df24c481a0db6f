//! Four or eight Montgomery products at once, in the double precision of `columns`.
//!
//! Each unsafe function here needs a processor that has the vector `V`, and nothing else.

use std::arch::x86_64::{__m256i, __m512i};

use super::columns::{self, Carries, Column, add_strip, to_double};
use super::narrow::Narrow;
use super::rows::Batch;
use super::vector::Vector;
use super::{Multiply, Unit, x86};
use crate::execute::montgomery::limbs::window;
use crate::execute::montgomery::modulus::Modulus;
use crate::execute::montgomery::slots::Slots;
use crate::execute::plan::Operation;

/// A p + 1 with fewer zero limbs makes the strips of the reduction too narrow to pay.
const FEWEST_ZEROS: usize = 4;
/// Sums go by the top limb. With fewer bits in it, too many would be in doubt.
const FEWEST_TOP_BITS: usize = 12;
/// Fewer products than this are quicker one by one.
const SMALLEST_BATCH: usize = 3;

/// Defines `lanes::unit` for one kind of vector, and compiles the code that it needs.
///
/// With a modulus of under `shortest` bits, batches cost more than the lanes gain. A strip takes
/// three registers for each limb of its width.
macro_rules! compile {
    ($name:ident, $features:literal, $vector:ty, $lanes:literal, $sums:path,
     shortest: $shortest:literal, strips: $($width:literal)*) => {
        #[doc = concat!("`lanes::unit`, with ", $features, ".")]
        #[target_feature(enable = $features)]
        pub fn $name(field: &Modulus, length: usize, zeros: usize) -> Option<Unit> {
            type V = $vector;
            const STRIPS: &[Strip<V>] = &[$(strip::<$width>),*];
            /// The default prime has code of its own.
            const P751: Shape = Shape::new(16, 7, 17, STRIPS.len());
            // SAFETY, here and below: the function's instructions are the vector's.
            #[target_feature(enable = $features)]
            fn strip<const D: usize>(held: &[V], limbs: &[V], columns: &mut [Column<V>]) {
                unsafe { add_strip::<V, $lanes, D>(held, limbs, columns) }
            }
            let (limb_bits, limbs) = limbs_for(length, zeros).filter(|_| length >= $shortest)?;
            let rounds = field.bits.div_ceil(limb_bits);
            let shape = Shape::new(limbs, zeros / limb_bits, rounds, STRIPS.len());
            let narrow = unsafe { Narrow::new(field, limb_bits, limbs, $lanes, $sums) };
            let mut unit = unsafe { Fma::<V, $lanes>::new(field, &narrow, shape) };
            let multiply: Multiply = Box::new(move |batch, values| match unit.shape {
                P751 => unsafe { unit.multiply_batch(P751, STRIPS, batch, values) },
                shape => unsafe { unit.multiply_batch(shape, STRIPS, batch, values) },
            });
            Some(Unit { multiply, batch_sizes: SMALLEST_BATCH..=$lanes, narrow })
        }
    };
}

compile!(four_lanes, "avx2,fma", __m256i, 4, x86::sums_of_four_lanes,
    shortest: 700, strips: 1 2 3 4);
compile!(eight_lanes, "avx512f", __m512i, 8, x86::sums_of_eight_lanes,
    shortest: 560, strips: 1 2 3 4 5 6 7 8);

/// The widest limbs that keep every step exact, and how many hold 2p, if lanes pay at all.
fn limbs_for(length: usize, zeros: usize) -> Option<(usize, usize)> {
    let limbs_of = |bits: usize| (length + 1).div_ceil(bits);
    // A column gets a product for each limb of the factor and of the reducer.
    let is_exact = |bits: usize| columns::is_exact(2 * limbs_of(bits) - zeros / bits, bits);
    let top_bits = |bits: usize| length % bits + 1;
    let bits = (32..52).rfind(|&bits| is_exact(bits) && top_bits(bits) >= FEWEST_TOP_BITS)?;
    (zeros / bits >= FEWEST_ZEROS).then_some((bits, limbs_of(bits)))
}

/// `add_strip`, for one width. A list of them starts with the width 1.
type Strip<V> = unsafe fn(held: &[V], limbs: &[V], columns: &mut [Column<V>]);

/// Numbers of limbs.
#[derive(Clone, Copy, PartialEq)]
struct Shape {
    /// Of a value.
    limbs: usize,
    /// The low ones of p + 1 that are zero.
    zeros: usize,
    /// Of R, each of which has a quotient.
    rounds: usize,
    /// Of the left operand in one strip.
    width: usize,
    /// The quotients in one strip.
    quotients: usize,
}

impl Shape {
    /// With strips of even widths, up to `widest`.
    const fn new(limbs: usize, zeros: usize, rounds: usize, widest: usize) -> Self {
        // A quotient changes the columns from `zeros` up, so that many are independent.
        let most_quotients = if zeros < widest { zeros } else { widest };
        let quotients = rounds.div_ceil(rounds.div_ceil(most_quotients));
        Self { limbs, zeros, rounds, width: limbs.div_ceil(limbs.div_ceil(widest)), quotients }
    }
}

struct Fma<V, const LANES: usize> {
    shape: Shape,
    /// The limbs of the operands, as doubles. The left ones then make room for the quotients of a
    /// strip, and last for the product.
    left: Vec<V>,
    right: Vec<V>,
    columns: Vec<Column<V>>,
    /// The limbs of p + 1 above its zeros.
    reducer: Vec<V>,
    last_round: LastRound<V>,
    /// As they are before a batch's first column.
    carries: Carries<V, LANES>,
}

/// R may end inside a limb. The last quotient is then shorter, and the product starts in its column.
#[derive(Clone, Copy)]
struct LastRound<V> {
    mask: V,
    bits: V,
    /// Those of its limb that are above R.
    other_bits: V,
}

impl<V: Vector<LANES>, const LANES: usize> Fma<V, LANES> {
    #[inline(always)]
    unsafe fn new(field: &Modulus, form: &Narrow, shape: Shape) -> Self {
        let Narrow { limb_bits, stride, .. } = *form;
        let Shape { limbs, zeros, rounds, .. } = shape;
        let last_bits = (field.bits - (rounds - 1) * limb_bits) as u64;
        unsafe {
            let (zero, carries) = (V::splat(0), Carries::new(limb_bits));
            let mut reducer = Vec::new();
            for at in zeros..limbs {
                let limb = window(&field.successor, limb_bits * at) % (1 << limb_bits);
                reducer.push(V::splat((limb as f64).to_bits()));
            }
            Self {
                shape,
                left: vec![zero; stride],
                right: vec![zero; stride],
                columns: vec![carries.empty; rounds + limbs],
                reducer,
                last_round: LastRound {
                    mask: V::splat((1 << last_bits) - 1),
                    bits: V::splat(last_bits),
                    other_bits: V::splat(limb_bits as u64 - last_bits),
                },
                carries,
            }
        }
    }

    /// `shape` is its own. Where the caller has it as a constant, the loops here are unrolled.
    #[inline(always)]
    unsafe fn multiply_batch(
        &mut self,
        shape: Shape,
        strips: &[Strip<V>],
        batch: &[Operation],
        values: &mut Slots,
    ) {
        let Shape { limbs, zeros, rounds, .. } = shape;
        let (batch, words) = (Batch::<LANES>::new(batch), limbs.next_multiple_of(4));
        let (left, right) = (&mut self.left[..words], &mut self.right[..words]);
        let (columns, reducer) =
            (&mut self.columns[..rounds + limbs], &self.reducer[..limbs - zeros]);
        let (mut carries, last_round) = (self.carries, self.last_round);
        assert!(words <= values.stride());
        // SAFETY: each row has that many words.
        unsafe {
            load(&batch.rows(|product| product.left, values), left);
            load(&batch.rows(|product| product.right, values), right);

            let mut at = 0;
            while at < limbs {
                let width = shape.width.min(limbs - at);
                strips[width - 1](&left[at..at + width], &right[..limbs], &mut columns[at..]);
                at += width;
            }

            // Adds the multiple of p that cancels all bits below R. With p ≡ −1, a column's limb is
            // its quotient, and quotient·p is quotient·(p + 1) less that limb.
            let (mut at, mut limb) = (0, carries.mask);
            while at < rounds {
                let width = shape.quotients.min(rounds - at);
                for place in 0..width {
                    limb = carries.take(&mut columns[at + place]);
                    let is_last = at + place + 1 == rounds;
                    left[place] = to_double(if is_last { limb.and(last_round.mask) } else { limb });
                }
                strips[width - 1](&left[..width], reducer, &mut columns[at + zeros..]);
                at += width;
            }

            for (product, column) in left.iter_mut().zip(&mut columns[rounds..]) {
                let (low, above) = (limb.shifted_down(last_round.bits), carries.take(column));
                *product = low.or_shifted_up(above, last_round.other_bits).and(carries.mask);
                limb = above;
            }

            let rows = batch.rows(|product| product.result, values);
            for (group, &four) in left.as_chunks().0.iter().enumerate() {
                V::store_four(&rows, 4 * group, four);
            }
        }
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
