//! The columns of products in double precision. Every step is exact.
//!
//! A limb is an integer of B bits, for a B near 47. A column of the product has two running sums.
//! `high` starts just above 2^(52 + B), where doubles are 2^B apart, so `high + a·b` rounds the product to
//! a multiple of 2^B. A second fused operation finds what the rounding lost, and `low` adds that
//! up. B is so small that neither sum changes its exponent, so their bits can be read as integers.
//!
//! Each unsafe function here needs a processor that has the vector `V`, and nothing else.

use super::vector::Vector;

/// From here to twice as much, doubles are the integers.
const TWO_52: f64 = (1u64 << 52) as f64;

/// Whether a column stays exact with so many products of limbs of `bits` bits.
///
/// Each moves `high` by about 2^(2B) at most, and `low` by 2^(B − 1). One product's room is left
/// for the excess of narrow limbs, and for `high` to start above its least value.
pub fn is_exact(products: usize, bits: usize) -> bool {
    products < 1 << (52 - bits)
}

/// The sum of all limb products of one weight.
#[derive(Clone, Copy)]
pub struct Column<V> {
    high: V,
    low: V,
}

/// columns ← columns + held·limbs. The `D` limbs of `held` stay in registers, and so does a window
/// of `D` columns, which slides up by one for each of `limbs`.
#[inline(always)]
pub unsafe fn add_strip<V: Vector<LANES>, const LANES: usize, const D: usize>(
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
pub struct Carries<V, const LANES: usize> {
    /// A column that holds 0. `low` starts in the middle of its range, as it also goes down.
    pub empty: Column<V>,
    pub mask: V,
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
    pub unsafe fn new(limb_bits: usize) -> Self {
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
    pub unsafe fn take(&mut self, column: &mut Column<V>) -> V {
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
pub unsafe fn to_double<V: Vector<LANES>, const LANES: usize>(integers: V) -> V {
    unsafe {
        let base = V::splat((1.5 * TWO_52).to_bits());
        integers.add(base).subtract_doubles(base)
    }
}
