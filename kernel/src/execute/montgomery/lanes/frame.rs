//! Moves a batch's values into the lanes of vectors, and back.
//!
//! In its slot, a value is a row of 64-bit words. A vector multiplier wants narrower limbs, with
//! the same limb of every product in one vector. So the words are transposed, and then cut anew.

use super::vector::Vector;
use crate::execute::montgomery::modulus::Modulus;
use crate::execute::plan::Operation;

/// Where the 64 bits that start at some bit of a number lie among its pieces.
#[derive(Clone, Copy)]
struct Cut {
    /// The piece that holds that bit.
    piece: usize,
    /// How far that piece moves down, and how far each of the next two moves up.
    shifts: [u64; 3],
}

/// For a number in pieces of `from` bits, `count` cuts that are `to` bits apart.
fn cuts(first_bit: usize, count: usize, from: usize, to: usize) -> Vec<Cut> {
    let mut cuts = Vec::new();
    for at in 0..count {
        let bit = first_bit + at * to;
        let (down, width) = ((bit % from) as u64, from as u64);
        cuts.push(Cut { piece: bit / from, shifts: [down, width - down, 2 * width - down] });
    }
    cuts
}

/// Where each lane's slots start.
pub struct Rows<const LANES: usize> {
    result: [*mut u64; LANES],
    left: [*mut u64; LANES],
    right: [*mut u64; LANES],
}

/// The operands and the results of one batch.
pub struct Frame<V, const LANES: usize> {
    digits: Vec<V>,
    factor: Vec<V>,
    /// Zeros follow its limbs.
    product: Vec<V>,
    /// One operand of every lane, with a zero word below it and some above.
    words: Vec<V>,
    digit_cuts: Vec<Cut>,
    factor_cuts: Vec<Cut>,
    /// One for each word of a value.
    word_cuts: Vec<Cut>,
}

impl<V: Vector<LANES>, const LANES: usize> Frame<V, LANES> {
    /// For a multiplier whose values are `limbs` limbs of `limb_bits` bits, from 32 to 64.
    pub fn new(field: &Modulus, limbs: usize, limb_bits: usize, zero: V) -> Self {
        let (rounds, words) = (field.bits.div_ceil(limb_bits), field.p.len());
        assert!(words >= 2 && (32..=64).contains(&limb_bits));
        let shift = rounds * limb_bits - field.bits;
        // So many pieces that every cut finds its three, which is not checked again.
        let room = rounds.max(limbs).max(2 * words) + 3;
        Self {
            digits: vec![zero; rounds],
            factor: vec![zero; limbs],
            product: vec![zero; room],
            words: vec![zero; room],
            digit_cuts: cuts(64 - shift, rounds, 64, limb_bits),
            factor_cuts: cuts(64, limbs, 64, limb_bits),
            word_cuts: cuts(0, words, limb_bits, 64),
        }
    }

    /// The left operands, shifted up so that a whole number of rounds divides by R.
    pub fn digits(&self) -> &[V] {
        &self.digits
    }

    /// The right operands.
    pub fn factor(&self) -> &[V] {
        &self.factor
    }

    /// Where the multiplier leaves its limbs for `store`, with their carries resolved.
    pub fn product(&mut self) -> &mut [V] {
        &mut self.product[..self.factor.len()]
    }

    /// The batch's slots. Spare lanes repeat its last product.
    #[inline(always)]
    pub fn rows(&self, batch: &[Operation], values: &mut [u64]) -> Rows<LANES> {
        let (start, words, mut highest) = (values.as_mut_ptr(), self.word_cuts.len(), 0);
        let mut rows = Rows { result: [start; LANES], left: [start; LANES], right: [start; LANES] };
        for lane in 0..LANES {
            let Operation { result, left, right, .. } = batch[lane.min(batch.len() - 1)];
            highest = highest.max(result).max(left).max(right);
            rows.result[lane] = start.wrapping_add(result as usize * words);
            rows.left[lane] = start.wrapping_add(left as usize * words);
            rows.right[lane] = start.wrapping_add(right as usize * words);
        }
        assert!((highest as usize + 1) * words <= values.len());
        rows
    }

    /// Fills `digits` and `factor`. `finish` gets each limb, with the bits above it still there.
    ///
    /// # Safety
    /// The processor has `V`. This frame gave the rows, and their values are still in place.
    #[inline(always)]
    pub unsafe fn load(&mut self, rows: &Rows<LANES>, finish: impl Fn(V) -> V) {
        let (words, count) = (self.words.as_mut_ptr(), self.word_cuts.len());
        let left = (&rows.left, &mut self.digits[..], &self.digit_cuts[..]);
        for (rows, limbs, cuts) in [left, (&rows.right, &mut self.factor, &self.factor_cuts)] {
            // SAFETY: each row has `count` words, and `new` made room for them and for the cuts.
            unsafe {
                for pair in 0..count.div_ceil(2) {
                    // Of an odd number of words, the last two pairs overlap.
                    let at = (2 * pair).min(count - 2);
                    [*words.add(at + 1), *words.add(at + 2)] = V::load_pair(rows, at);
                }
                for (limb, &Cut { piece, shifts: [down, up, _] }) in limbs.iter_mut().zip(cuts) {
                    let [low, high] = *words.add(piece).cast::<[V; 2]>();
                    *limb = finish(low.shifted_down(down).or_shifted_up(high, up));
                }
            }
        }
    }

    /// Writes `product` to the batch's results.
    ///
    /// # Safety
    /// As for `load`.
    #[inline(always)]
    pub unsafe fn store(&self, rows: &Rows<LANES>) {
        let (limbs, cuts) = (self.product.as_ptr(), &self.word_cuts[..]);
        for pair in 0..cuts.len().div_ceil(2) {
            let at = (2 * pair).min(cuts.len() - 2);
            // SAFETY: each row has a word for each cut, and `new` made room for the cuts.
            unsafe {
                let [low, high] = *cuts.as_ptr().add(at).cast::<[Cut; 2]>();
                V::store_pair(&rows.result, at, [Self::word(limbs, low), Self::word(limbs, high)]);
            }
        }
    }

    #[inline(always)]
    unsafe fn word(limbs: *const V, Cut { piece, shifts: [down, up, further] }: Cut) -> V {
        // SAFETY: as in `store`.
        unsafe {
            let [low, middle, high] = *limbs.add(piece).cast::<[V; 3]>();
            low.shifted_down(down).or_shifted_up(middle, up).or_shifted_up(high, further)
        }
    }
}
