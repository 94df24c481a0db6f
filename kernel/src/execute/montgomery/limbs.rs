//! Unsigned integers as slices of 64-bit limbs, lowest first.

/// The `count` limbs of a little-endian number, or `None` if it needs more.
pub fn from_bytes(bytes: &[u8], count: usize) -> Option<Vec<u64>> {
    let mut limbs = vec![0; count];
    for (at, &byte) in bytes.iter().enumerate() {
        if byte != 0 {
            *limbs.get_mut(at / 8)? |= u64::from(byte) << (at % 8 * 8);
        }
    }
    Some(limbs)
}

/// The same for two's complement, on the limbs of `limit`. `None` if it is negative or not below that.
pub fn from_signed_bytes_below(bytes: &[u8], limit: &[u64]) -> Option<Vec<u64>> {
    let is_negative = bytes.last().is_some_and(|byte| byte >> 7 == 1);
    from_bytes(bytes, limit.len()).filter(|limbs| !is_negative && is_below(limbs, limit))
}

/// The number as little-endian bytes.
pub fn to_bytes(limbs: &[u64]) -> Vec<u8> {
    limbs.iter().flat_map(|limb| limb.to_le_bytes()).collect()
}

/// The 64 bits from `bit` up, with zeros beyond the end.
pub fn window(limbs: &[u64], bit: usize) -> u64 {
    let limb = |at: usize| u128::from(limbs.get(at).copied().unwrap_or(0));
    ((limb(bit / 64 + 1) << 64 | limb(bit / 64)) >> (bit % 64)) as u64
}

/// Whether a < b. They have the same length.
pub fn is_below(a: &[u64], b: &[u64]) -> bool {
    a.iter().rev().lt(b.iter().rev())
}

/// sum ← sum + term, without the last carry.
#[inline]
pub fn add(sum: &mut [u64], term: &[u64]) {
    let mut carry = false;
    for at in 0..sum.len() {
        (sum[at], carry) = sum[at].carrying_add(term[at], carry);
    }
}

/// rest ← rest − term, without the last borrow.
#[inline]
pub fn subtract(rest: &mut [u64], term: &[u64]) {
    let mut borrow = false;
    for at in 0..rest.len() {
        (rest[at], borrow) = rest[at].borrowing_sub(term[at], borrow);
    }
}

/// shifted ← value · 2^bits, for fewer than 64 bits. Limbs above the next after `value` are left
/// alone.
#[inline]
pub fn shift_up(shifted: &mut [u64], value: &[u64], bits: usize) {
    // In two steps, as a shift by 64 bits is not defined.
    let spill = |limb: u64| limb >> 1 >> (63 - bits);
    shifted[0] = value[0] << bits;
    for (target, (&limb, &below)) in shifted[1..].iter_mut().zip(value[1..].iter().zip(value)) {
        *target = limb << bits | spill(below);
    }
    if let Some(top) = shifted.get_mut(value.len()) {
        *top = spill(value[value.len() - 1]);
    }
}

/// The bits that the number needs.
pub fn length(limbs: &[u64]) -> usize {
    let top = limbs.iter().rposition(|&limb| limb != 0);
    top.map_or(0, |top| 64 * top + limbs[top].ilog2() as usize + 1)
}

/// sum ← sum + digit·factor, without the last carry. The sum is at least as long as the factor.
#[inline(always)]
pub fn add_product(sum: &mut [u64], factor: &[u64], digit: u64) {
    let (low, rest) = sum.split_at_mut(factor.len());
    let mut carry = add_row(low, factor, digit);
    for limb in rest {
        let carries;
        (*limb, carries) = limb.overflowing_add(carry);
        if !carries {
            return;
        }
        carry = 1;
    }
}

/// The same for two of one length. It returns the carry.
#[inline(always)]
pub fn add_row(sum: &mut [u64], factor: &[u64], digit: u64) -> u64 {
    let mut carry = 0;
    for (place, &limb) in sum.iter_mut().zip(factor) {
        (*place, carry) = multiply_add(digit, limb, *place, carry);
    }
    carry
}

/// a·b + term + carry, as a low and a high limb.
///
/// The carry is the last to be known, so it is added last. With `carrying_mul_add`, the compiler
/// may add it first, and a long row then takes a third longer.
#[inline(always)]
pub fn multiply_add(a: u64, b: u64, term: u64, carry: u64) -> (u64, u64) {
    let (low, high) = a.carrying_mul(b, term);
    let (low, overflows) = low.overflowing_add(carry);
    (low, high + u64::from(overflows))
}
