//! Moves a batch's values from 64-bit words into the lanes of IFMA's limbs, and back.
//!
//! In its slot, a value is a row of words. The multiplier wants the same limb of every product in
//! one vector. So the words are transposed, and then cut anew.

use std::arch::x86_64::__m512i;

use super::vector::Vector;
use crate::execute::montgomery::modulus::Modulus;

/// Where each lane's slot starts.
type Rows = [*mut u64; 8];

/// Where the 64 bits that start at some bit of a number lie among its pieces.
struct Cut {
    /// The piece that holds that bit.
    piece: usize,
    /// How far that piece moves down, and how far each of the next two moves up.
    shifts: [__m512i; 3],
}

/// For a number in pieces of `from` bits, `count` cuts that are `to` bits apart.
#[target_feature(enable = "avx512f")]
fn cuts(first_bit: usize, count: usize, from: usize, to: usize) -> Vec<Cut> {
    let mut cuts = Vec::new();
    for at in 0..count {
        let bit = first_bit + at * to;
        let (down, width) = ((bit % from) as u64, from as u64);
        // SAFETY: this function's instructions are the vector's.
        let splat = |bits| unsafe { __m512i::splat(bits) };
        let shifts = [splat(down), splat(width - down), splat(2 * width - down)];
        cuts.push(Cut { piece: bit / from, shifts });
    }
    cuts
}

/// The operands and the results of one batch. An operand's limbs still have the bits above them.
pub struct Frame {
    digits: Vec<__m512i>,
    factor: Vec<__m512i>,
    /// Zeros follow its limbs.
    product: Vec<__m512i>,
    /// One value of every lane, with a zero word below it and some above.
    words: Vec<__m512i>,
    digit_cuts: Vec<Cut>,
    factor_cuts: Vec<Cut>,
    /// One for each word of a value.
    word_cuts: Vec<Cut>,
}

impl Frame {
    /// For a multiplier whose values are `limbs` limbs of `limb_bits` bits, from 32 to 64.
    #[target_feature(enable = "avx512f")]
    pub fn new(field: &Modulus, limbs: usize, limb_bits: usize) -> Self {
        let (rounds, words) = (field.bits.div_ceil(limb_bits), field.p.len());
        assert!(words >= 4 && (32..=64).contains(&limb_bits));
        let shift = rounds * limb_bits - field.bits;
        // So many pieces that every cut finds its three, which is not checked again.
        let room = rounds.max(limbs).max(2 * words) + 3;
        let zero = std::arch::x86_64::_mm512_setzero_si512();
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

    /// The words of a slot.
    pub fn stride(&self) -> usize {
        self.word_cuts.len()
    }

    /// The left operands, shifted up so that a whole number of rounds divides by R.
    pub fn digits(&self) -> &[__m512i] {
        &self.digits
    }

    /// The right operands.
    pub fn factor(&self) -> &[__m512i] {
        &self.factor
    }

    /// Where the multiplier leaves its limbs for `store`, with their carries resolved.
    pub fn product(&mut self) -> &mut [__m512i] {
        &mut self.product[..self.factor.len()]
    }

    /// Fills `digits` and `factor`.
    ///
    /// # Safety
    /// The processor has AVX-512, and each row has `stride` words.
    #[inline(always)]
    pub unsafe fn load(&mut self, left: &Rows, right: &Rows) {
        let (words, count) = (self.words.as_mut_ptr(), self.stride());
        let left = (left, &mut self.digits[..], &self.digit_cuts[..]);
        for (rows, limbs, cuts) in [left, (right, &mut self.factor, &self.factor_cuts)] {
            // SAFETY: `new` made room for the words and for the cuts.
            unsafe {
                for at in fours(count) {
                    *words.add(at + 1).cast() = __m512i::load_four(rows, at);
                }
                for (limb, &Cut { piece, shifts: [down, up, _] }) in limbs.iter_mut().zip(cuts) {
                    let [low, high] = *words.add(piece).cast::<[__m512i; 2]>();
                    *limb = low.shifted_down(down).or_shifted_up(high, up);
                }
            }
        }
    }

    /// Writes `product` to the rows.
    ///
    /// # Safety
    /// As for `load`.
    #[inline(always)]
    pub unsafe fn store(&mut self, rows: &Rows) {
        let (limbs, words) = (self.product.as_ptr(), self.words.as_mut_ptr());
        // SAFETY: as in `load`.
        unsafe {
            for (at, cut) in self.word_cuts.iter().enumerate() {
                let [low, middle, high] = *limbs.add(cut.piece).cast::<[__m512i; 3]>();
                let [down, up, further] = cut.shifts;
                let word = low.shifted_down(down).or_shifted_up(middle, up);
                *words.add(at + 1) = word.or_shifted_up(high, further);
            }
            for at in fours(self.stride()) {
                __m512i::store_four(rows, at, *words.add(at + 1).cast());
            }
        }
    }
}

/// Where each group of four starts, among so many words. The last two groups may overlap.
#[inline(always)]
fn fours(words: usize) -> impl Iterator<Item = usize> {
    (0..words.div_ceil(4)).map(move |group| (4 * group).min(words - 4))
}
