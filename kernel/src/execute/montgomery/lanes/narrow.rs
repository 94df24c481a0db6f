//! Values as narrow limbs, which suit the vector multipliers.
//!
//! A limb has a word to itself, so its spare bits can hold a carry. A sum then passes each carry on
//! by just one limb, for all limbs at once. So a limb of B bits is from 0 to 2^B + 7, or to
//! 2^B + 2^9 in a product of IFMA. The top one holds all the rest, up to 61 bits, and may be −1. The
//! value that they add up to is always exact, and below 2p.

use super::vector::Vector;
use crate::execute::montgomery::limbs::window;
use crate::execute::montgomery::modulus::Modulus;
use crate::execute::montgomery::slots::Slots;
use crate::execute::plan::{Kind, Operation};

/// `sums`, compiled with one vector's instructions.
pub type Sums = unsafe fn(&Narrow, &[Operation], &mut Slots) -> usize;

/// Each limb of a correction borrows this much from the next, which keeps a sum's limbs positive.
const BORROWED: i64 = 4;

/// All in which a difference and a sum differ. They take the same steps, as a branch between them
/// would often be mispredicted.
#[derive(Clone, Copy)]
struct Sign {
    /// All ones for a difference, which adds the complement of its right operand.
    flip: u64,
    /// Makes the sum of the top limbs negative if a − b or a + b − 2p surely is, and `DOUBTFUL`
    /// or more if it surely is not.
    bias: u64,
    /// Where the second of its two corrections starts, in words.
    correction: usize,
}

/// The lower limbs, with a complement's shortfall, move the top one by from −1 to just over 2.
const DOUBTFUL: u64 = 3;

/// The narrow form of the values of one modulus.
pub struct Narrow {
    /// B
    pub limb_bits: usize,
    pub limbs: usize,
    /// The words of a slot, which fill whole vectors. Those beyond the limbs mean nothing.
    pub stride: usize,
    /// For a difference, and for a sum.
    signs: [Sign; 2],
    /// What is added to a − b if it is negative and if it is not, and to a + b if it is below 2p
    /// and if it is not.
    corrections: Slots,
    /// The bits that each limb keeps for itself. The top one keeps all.
    masks: Slots,
    sums: Sums,
}

impl Narrow {
    /// For `limbs` limbs that hold 2p, on vectors of `lanes` words.
    ///
    /// # Safety
    /// The processor has the instructions of `sums`.
    pub unsafe fn new(
        field: &Modulus,
        limb_bits: usize,
        limbs: usize,
        lanes: usize,
        sums: Sums,
    ) -> Self {
        let (stride, top, mask) = (limbs.next_multiple_of(lanes), limbs - 1, (1 << limb_bits) - 1);
        let kept = |at: usize| if at < top { mask } else { u64::MAX };
        let twice_p = |at: usize| window(field.twice(), limb_bits * at) & kept(at);
        let (mut corrections, mut masks) = (Slots::new(4, stride), Slots::new(1, stride));
        // A difference adds the complement of each limb, which is 1 short of its negative.
        for (row, (multiple, shortfall)) in [(1, 1), (0, 1), (0, 0), (-1, 0)].iter().enumerate() {
            for at in 0..limbs {
                let borrowed = if at < top { BORROWED << limb_bits } else { 0 };
                let lent = if at > 0 { BORROWED } else { 0 };
                let limb = multiple * twice_p(at) as i64 + shortfall + borrowed - lent;
                corrections.row_mut(row)[at] = limb as u64;
                masks.row_mut(0)[at] = kept(at);
            }
        }
        let signs = [
            Sign { flip: u64::MAX, bias: DOUBTFUL - 1, correction: stride },
            Sign {
                flip: 0,
                bias: (DOUBTFUL - 1).wrapping_sub(twice_p(top)),
                correction: 3 * stride,
            },
        ];
        Self { limb_bits, limbs, stride, signs, corrections, masks, sums }
    }

    /// Fills a slot from a value's 64-bit words.
    pub fn pack(&self, words: &[u64], slot: &mut [u64]) {
        let mut words = words.iter();
        // The bits that are read and not yet placed, and how many those are.
        let (mut rest, mut count) = (0u64, 0);
        let (top, lower) = slot[..self.limbs].split_last_mut().expect("a value has limbs");
        for limb in lower {
            *limb = rest;
            if count < self.limb_bits {
                let word = words.next().copied().unwrap_or(0);
                *limb |= word << count;
                (rest, count) = (word >> (self.limb_bits - count), count + 64);
            } else {
                rest >>= self.limb_bits;
            }
            *limb &= (1 << self.limb_bits) - 1;
            count -= self.limb_bits;
        }
        *top = rest | words.next().map_or(0, |word| word << count);
    }

    /// The reverse of `pack`.
    pub fn unpack(&self, slot: &[u64], words: &mut [u64]) {
        let mut limbs = slot[..self.limbs].iter();
        // What the limbs so far add up to, from this word up, and where the next limb goes.
        let (mut rest, mut place) = (0i128, 0);
        for word in words {
            while place < 64 {
                rest += i128::from(limbs.next().map_or(0, |&limb| limb as i64)) << place;
                place += self.limb_bits;
            }
            (*word, rest, place) = (rest as u64, rest >> 64, place - 64);
        }
    }

    /// Carries out the additions and subtractions, modulo 2p, that `operations` starts with. Tells
    /// how many those are. It stops before one whose top limbs leave its correction in doubt.
    #[inline]
    pub fn sums(&self, operations: &[Operation], values: &mut Slots) -> usize {
        // SAFETY: the caller of `new` vouched for the processor.
        unsafe { (self.sums)(self, operations, values) }
    }
}

/// `Narrow::sums`, on a processor that has `V`, for a form that was made for its `LANES`.
#[inline(always)]
pub unsafe fn sums<V: Vector<LANES>, const LANES: usize>(
    form: &Narrow,
    operations: &[Operation],
    values: &mut Slots,
) -> usize {
    assert!(values.stride() == form.stride);
    // SAFETY: the caller vouches for the processor.
    unsafe {
        // The commonest sizes are compiled on their own, which unrolls their loops.
        match form.stride {
            12 if LANES == 4 => sums_of_size::<V, LANES>(form, 12, operations, values),
            16 => sums_of_size::<V, LANES>(form, 16, operations, values),
            stride => sums_of_size::<V, LANES>(form, stride, operations, values),
        }
    }
}

#[inline(always)]
unsafe fn sums_of_size<V: Vector<LANES>, const LANES: usize>(
    form: &Narrow,
    stride: usize,
    operations: &[Operation],
    values: &mut Slots,
) -> usize {
    let (top, slots, values) = (form.limbs - 1, values.count(), values.words().as_mut_ptr());
    let (corrections, masks) = (form.corrections.start(), form.masks.start());
    // SAFETY: the three slots lie inside `values`. A vector is written after it is read, so they
    // may coincide.
    unsafe {
        let limb_bits = V::splat(form.limb_bits as u64);
        for (done, operation) in operations.iter().enumerate() {
            if !matches!(operation.kind, Kind::Add | Kind::Subtract) {
                return done;
            }
            let sign = &form.signs[usize::from(operation.kind == Kind::Add)];
            let [result, left, right] = operation.slots();
            assert!((result | left | right) < slots);
            let [result, a, b] = [result, left, right].map(|slot| values.add(slot * stride));
            let tops = (*a.add(top)).wrapping_add(*b.add(top) ^ sign.flip).wrapping_add(sign.bias);
            if tops < DOUBTFUL {
                return done;
            }
            let correction = corrections.add(sign.correction - (tops >> 63) as usize * stride);
            let (flip, mut at, mut below) = (V::splat(sign.flip), 0, V::splat(0));
            while at < stride {
                let load = |row: *const u64| row.add(at).cast::<V>().read_unaligned();
                let total = load(a).add(load(b).xor(flip)).add(load(correction));
                let carries = total.shifted_down(limb_bits);
                let limbs = total.and(load(masks)).add(carries.one_lane_up(below));
                result.add(at).cast::<V>().write_unaligned(limbs);
                (at, below) = (at + LANES, carries);
            }
        }
    }
    operations.len()
}
