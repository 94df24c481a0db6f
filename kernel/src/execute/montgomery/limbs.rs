//! Unsigned integers of `N` 64-bit limbs, lowest first.

/// The limbs of a little-endian number, or `None` if it needs more than `N`.
pub fn from_bytes<const N: usize>(bytes: &[u8]) -> Option<[u64; N]> {
    let mut limbs = [0; N];
    for (at, &byte) in bytes.iter().enumerate().filter(|&(_, &byte)| byte != 0) {
        *limbs.get_mut(at / 8)? |= u64::from(byte) << (at % 8 * 8);
    }
    Some(limbs)
}

/// The sum modulo 2^(64·N).
#[inline(always)]
pub fn add<const N: usize>(a: &[u64; N], b: &[u64; N]) -> [u64; N] {
    let (mut sum, mut carry) = ([0; N], false);
    for at in 0..N {
        (sum[at], carry) = a[at].carrying_add(b[at], carry);
    }
    sum
}

/// The difference modulo 2^(64·N), and whether it is negative.
#[inline(always)]
pub fn subtract<const N: usize>(a: &[u64; N], b: &[u64; N]) -> ([u64; N], bool) {
    let (mut difference, mut borrow) = ([0; N], false);
    for at in 0..N {
        (difference[at], borrow) = a[at].borrowing_sub(b[at], borrow);
    }
    (difference, borrow)
}

/// value · 2^bits modulo 2^(64·N).
#[inline(always)]
pub fn shift_up<const N: usize>(value: &[u64; N], bits: usize) -> [u64; N] {
    let (mut shifted, mut below) = ([0; N], 0);
    for (target, &limb) in shifted[bits / 64..].iter_mut().zip(value) {
        *target = ((u128::from(limb) << 64 | u128::from(below)) << (bits % 64) >> 64) as u64;
        below = limb;
    }
    shifted
}
