//! One operation at a time, on 64-bit limbs.

use super::limbs::{add, shift_up, subtract};

/// `N` limbs to a value. The low `ZEROS` limbs of p + 1 are zero, and are skipped.
pub struct Modulus<const N: usize, const ZEROS: usize> {
    /// p + 1 if `ZEROS` is not 0, and p otherwise.
    pub reducer: [u64; N],
    /// −1/p modulo 2^64
    pub inverse: u64,
    /// R = 2^bits
    pub bits: usize,
    /// The modulus.
    pub p: [u64; N],
    twice: [u64; N],
    /// 0, 2p and −2p
    corrections: [[u64; N]; 3],
}

impl<const N: usize, const ZEROS: usize> Modulus<N, ZEROS> {
    /// The constants for an odd `p` and R = 2^bits.
    pub fn new(p: [u64; N], bits: usize) -> Self {
        let newton = |x: u64, _| x.wrapping_mul(2u64.wrapping_add(p[0].wrapping_mul(x)));
        let mut increment = [0; N];
        increment[0] = u64::from(ZEROS > 0);
        let inverse = (0..6).fold(1, newton);
        let twice = add(&p, &p);
        let corrections = [[0; N], twice, subtract(&[0; N], &twice).0];
        Self { reducer: add(&p, &increment), inverse, bits, p, twice, corrections }
    }

    /// Whether `value` is below 2p.
    pub fn holds(&self, value: &[u64; N]) -> bool {
        subtract(value, &self.twice).1
    }

    /// What brings a + b below 2p. The top limbs nearly always tell, which saves a pass.
    #[inline(always)]
    pub fn sum_correction(&self, a: &[u64; N], b: &[u64; N]) -> &[u64; N] {
        let (top, limit) = (a[N - 1] + b[N - 1], self.twice[N - 1]);
        let close = limit.wrapping_sub(top) <= 1;
        let over = if close { !self.holds(&add(a, b)) } else { top > limit };
        &self.corrections[2 * usize::from(over)]
    }

    /// What brings a − b up to 0 or more.
    #[inline(always)]
    pub fn difference_correction(&self, a: &[u64; N], b: &[u64; N]) -> &[u64; N] {
        let under = if a[N - 1] == b[N - 1] { subtract(a, b).1 } else { a[N - 1] < b[N - 1] };
        &self.corrections[usize::from(under)]
    }

    /// a^(p − 2), by squaring and multiplying, fully reduced.
    #[inline(never)]
    pub fn invert(&self, a: &[u64; N]) -> [u64; N] {
        let mut two = [0; N];
        two[0] = 2;
        let (exponent, _) = subtract(&self.p, &two);
        let bits = (0..64 * N).rev().map(|at| exponent[at / 64] >> (at % 64) & 1 == 1);
        let power = bits.skip_while(|bit| !bit).skip(1).fold(*a, |power, bit| {
            let square = self.multiply(&power, &power);
            if bit { self.multiply(&square, a) } else { square }
        });
        match subtract(&power, &self.p) {
            (reduced, false) => reduced,
            _ => power,
        }
    }

    /// `a` is shifted up, so that the limbs' own R gives the same integer.
    #[inline(never)]
    pub fn multiply(&self, a: &[u64; N], b: &[u64; N]) -> [u64; N] {
        let shift = 64 * N - self.bits;
        let a = if shift == 0 { *a } else { shift_up(a, shift) };
        let mut sum = [0; N];
        for digit in a {
            let (low, mut carry) = digit.carrying_mul_add(b[0], sum[0], 0);
            for at in 1..N {
                (sum[at - 1], carry) = digit.carrying_mul_add(b[at], sum[at], carry);
            }
            sum[N - 1] = carry;
            // With p ≡ −1, adding low·p cancels the low limb and adds low·(p + 1) above it.
            let quotient = if ZEROS == 0 { low.wrapping_mul(self.inverse) } else { low };
            carry = if ZEROS == 0 { quotient.carrying_mul(self.reducer[0], low).1 } else { 0 };
            for at in ZEROS.max(1)..N {
                (sum[at - 1], carry) =
                    quotient.carrying_mul_add(self.reducer[at], sum[at - 1], carry);
            }
            sum[N - 1] += carry;
        }
        sum
    }
}
