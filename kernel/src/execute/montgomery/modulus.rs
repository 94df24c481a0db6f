//! The constants of one modulus, and the choice of what keeps a sum in range.

use super::limbs::{add, from_bytes, is_below, subtract};

/// An odd modulus p, with R = 2^bits above 4p.
pub struct Modulus {
    /// Its length is that of every value.
    pub p: Vec<u64>,
    /// p + 1. Where p ≡ −1, a reduction adds multiples of this, and skips its low zero limbs.
    pub successor: Vec<u64>,
    /// −1/p modulo 2^64
    pub inverse: u64,
    /// R = 2^bits
    pub bits: usize,
    /// 0, 2p and −2p, one after the other.
    pub corrections: Vec<u64>,
    /// The position of 2p's highest limb that is not zero, and that limb.
    top: (usize, u64),
}

/// The length in bits of an odd, little-endian p, and how many low bits of p + 1 are zero.
pub fn length_and_zeros(p: &[u8]) -> (usize, usize) {
    let top = p.iter().rposition(|&byte| byte != 0).unwrap_or(0);
    let full = p.iter().take_while(|&&byte| byte == u8::MAX).count();
    let byte = |at: usize| p.get(at).copied().unwrap_or(0);
    (
        8 * top + 8 - byte(top).leading_zeros() as usize,
        8 * full + byte(full).trailing_ones() as usize,
    )
}

impl Modulus {
    /// The constants for a little-endian `p`, on `limbs` limbs, which must hold 4p.
    pub fn new(p: &[u8], bits: usize, limbs: usize) -> Self {
        let number = |bytes| from_bytes(bytes, limbs).expect("the limbs hold p");
        let (mut successor, mut twice, mut negative) = (number(&[1]), number(p), number(&[]));
        let p = number(p);
        add(&mut successor, &p);
        add(&mut twice, &p);
        subtract(&mut negative, &twice);
        // Each step of Newton's method doubles the bits that are right.
        let newton = |x: u64, _| x.wrapping_mul(2u64.wrapping_add(p[0].wrapping_mul(x)));
        let inverse = (0..6).fold(1, newton);
        let top = twice.iter().rposition(|&limb| limb != 0).unwrap_or(0);
        let top = (top, twice[top]);
        let corrections = [number(&[]), twice, negative].concat();
        Self { p, successor, inverse, bits, corrections, top }
    }

    /// What a reduction that skips this many zero limbs adds multiples of.
    pub fn reducer(&self, zeros: usize) -> &[u64] {
        if zeros == 0 { &self.p } else { &self.successor }
    }

    /// 2p
    pub fn twice(&self) -> &[u64] {
        &self.corrections[self.p.len()..2 * self.p.len()]
    }

    /// Which correction brings a + b below 2p. The top limbs nearly always tell, which saves a
    /// pass.
    #[inline(always)]
    pub fn sum_correction(&self, a: &[u64], b: &[u64]) -> usize {
        let (top, limit) = self.top;
        let estimate = a[top].saturating_add(b[top]);
        let is_close = limit.wrapping_sub(estimate) <= 1;
        2 * usize::from(if is_close { !self.holds_sum(a, b) } else { estimate > limit })
    }

    /// Which correction brings a − b up to 0 or more.
    #[inline(always)]
    pub fn difference_correction(&self, a: &[u64], b: &[u64]) -> usize {
        let (top, _) = self.top;
        usize::from(if a[top] == b[top] { Self::is_below(a, b) } else { a[top] < b[top] })
    }

    #[cold]
    #[inline(never)]
    fn is_below(a: &[u64], b: &[u64]) -> bool {
        is_below(a, b)
    }

    /// Whether a + b < 2p, by the last borrow of a + b − 2p.
    #[cold]
    #[inline(never)]
    fn holds_sum(&self, a: &[u64], b: &[u64]) -> bool {
        let (mut carry, mut borrow) = (false, false);
        for (at, &limit) in self.twice().iter().enumerate() {
            let limb;
            (limb, carry) = a[at].carrying_add(b[at], carry);
            borrow = limb.borrowing_sub(limit, borrow).1;
        }
        borrow
    }
}
