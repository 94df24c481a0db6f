//! Two carry chains at once, with MULX, ADCX and ADOX. The compiler does not emit the last two.
//!
//! The assembler unrolls each `.rept`, with `.Lat` as the limb's offset in bytes.

use std::arch::asm;
use std::ptr::from_mut;

use super::limbs::shift_up;
use super::modulus::Modulus;
use crate::execute::plan::Operation;

/// left ± right + the correction, in one pass.
///
/// # Safety
/// The processor has ADX.
#[inline(always)]
pub unsafe fn sum<const N: usize, const SUBTRACT: bool>(
    operation: &Operation,
    correction: &[u64; N],
    values: &mut [[u64; N]],
) {
    let [result, left, right] = operation.slots();
    assert!(result.max(left).max(right) < values.len());
    let values = values.as_mut_ptr();
    // SAFETY: all four are N limbs. A limb is written after it is read, so slots may coincide.
    unsafe {
        asm!(
            "xor {limb:e}, {limb:e}",
            ".if {subtract}; stc; .endif",
            ".set .Lat, 0; .rept {n}",
            "mov {limb}, [{right} + .Lat]",
            ".if {subtract}; not {limb}; .endif",
            "adcx {limb}, [{left} + .Lat]",
            "adox {limb}, [{correction} + .Lat]",
            "mov [{result} + .Lat], {limb}",
            ".set .Lat, .Lat + 8; .endr",
            limb = out(reg) _,
            left = in(reg) values.add(left),
            right = in(reg) values.add(right),
            result = in(reg) values.add(result),
            correction = in(reg) correction,
            n = const N,
            subtract = const SUBTRACT as u8,
            options(nostack),
        );
    }
}

/// As `Modulus::multiply`.
#[target_feature(enable = "bmi2,adx")]
pub fn multiply<const N: usize, const ZEROS: usize>(
    field: &Modulus<N, ZEROS>,
    operation: &Operation,
    values: &mut [[u64; N]],
) {
    let [result, left, right] = operation.slots();
    let shifted;
    let digits = match 64 * N - field.bits {
        0 => &values[left],
        shift => {
            shifted = shift_up(&values[left], shift);
            &shifted
        }
    };
    let mut sum = [0; N];
    for &digit in digits {
        round(field, &mut sum, digit, &values[right]);
    }
    values[result] = sum;
}

/// sum ← (sum + digit·b + q·p) / 2^64
#[inline]
#[target_feature(enable = "bmi2,adx")]
fn round<const N: usize, const ZEROS: usize>(
    field: &Modulus<N, ZEROS>,
    sum: &mut [u64; N],
    digit: u64,
    b: &[u64; N],
) {
    // Adds rdx times the limbs from `.Lat` up to the sum, which is `$from` bytes further on.
    macro_rules! row {
        ($limbs:literal, $from:literal) => {
            concat!(
                ".rept {n} - .Lat / 8\n",
                concat!("mulx {high}, {limb}, [", $limbs, " + .Lat]\n"),
                "adcx {limb}, {carry}\n",
                concat!("adox {limb}, [{sum} + .Lat + ", $from, "]\n"),
                "mov [{sum} + .Lat - 8], {limb}\n",
                "mov {carry}, {high}\n",
                ".set .Lat, .Lat + 8; .endr\n",
                "adcx {carry}, {zero}",
            )
        };
    }
    // SAFETY: `sum`, `b` and the reducer are N limbs, and each row runs from limb 1 or above.
    unsafe {
        asm!(
            "xor {zero:e}, {zero:e}",
            "mulx {carry}, {low}, [{b}]",
            "adox {low}, [{sum}]",
            ".set .Lat, 8",
            row!("{b}", "0"),
            "adox {carry}, {zero}",
            "mov {b}, {carry}", // The top limb waits here.
            "mov rdx, {low}",
            ".if {zeros}",
            "xor {carry:e}, {carry:e}",
            ".set .Lat, 8 * {zeros}",
            ".else",
            "imul rdx, {inverse}",
            "xor {zero:e}, {zero:e}",
            "mulx {carry}, {limb}, [{reducer}]",
            "adox {limb}, {low}",
            ".set .Lat, 8",
            ".endif",
            row!("{reducer}", "-8"),
            "adox {carry}, {b}",
            "mov [{sum} + 8 * {n} - 8], {carry}",
            inout("rdx") digit => _,
            b = inout(reg) b.as_ptr() => _,
            sum = in(reg) from_mut(sum),
            reducer = in(reg) &field.reducer,
            inverse = in(reg) field.inverse,
            zero = out(reg) _,
            low = out(reg) _,
            high = out(reg) _,
            limb = out(reg) _,
            carry = out(reg) _,
            n = const N,
            zeros = const ZEROS,
            options(nostack),
        );
    }
}
