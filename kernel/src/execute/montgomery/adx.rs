//! Two carry chains at once, with MULX, ADCX and ADOX. The compiler does not emit the last two.
//!
//! The assembler unrolls each `.rept`, with `.Lat` as the limb's offset in bytes.

use std::arch::{asm, naked_asm};

use super::scalar::{Product, Sum};

/// The sum of the `adx` path, which takes one pass.
pub struct Adx;

impl Sum for Adx {
    #[inline(always)]
    unsafe fn sum<const N: usize, const SUBTRACT: bool>(
        result: *mut [u64; N],
        left: *const [u64; N],
        right: *const [u64; N],
        correction: &[u64; N],
    ) {
        // SAFETY: all four are N limbs. A limb is written after it is read, so they may coincide.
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
                left = in(reg) left,
                right = in(reg) right,
                result = in(reg) result,
                correction = in(reg) correction,
                n = const N,
                subtract = const SUBTRACT as u8,
                options(nostack),
            );
        }
    }
}

/// An `OffsetSum` for values of `N` limbs.
pub unsafe fn offset_sum<const N: usize, const SUBTRACT: bool>(
    result: *mut u64,
    [left, right]: [*const u64; 2],
    offset: *const u64,
    _: usize,
) {
    // SAFETY: the caller vouches for the processor, and that all four are N limbs.
    unsafe { Adx::sum::<N, SUBTRACT>(result.cast(), left.cast(), right.cast(), &*offset.cast()) }
}

/// The product for values of `N` limbs.
pub const fn product<const N: usize, const ZEROS: usize>() -> Product {
    if N <= 12 { in_registers::<N, ZEROS, 1> } else { in_memory::<N, ZEROS> }
}

/// The `Product` of two terms for values of `N` limbs, if they are few enough.
pub const fn sum_of_products<const N: usize, const ZEROS: usize>() -> Option<Product> {
    if N <= 12 { Some(in_registers::<N, ZEROS, 2>) } else { None }
}

/// Repeats lines of assembly for each limb of the running sum. In them, `\j` is the limb's number,
/// `\this` its register, and `\below` and `\above` those of its neighbours. Below limb 0 is r11.
macro_rules! each_limb {
    ($($line:literal),* $(,)?) => {
        concat!(
            ".macro limb j, below, this, above\n.if \\j < {n}\n",
            $($line, "\n",)*
            ".endif\n.endm\n",
            "limb 0, r11, rcx, rsi;  limb 1, rcx, rsi, rdi;  limb 2, rsi, rdi, r8\n",
            "limb 3, rdi, r8, r9;    limb 4, r8, r9, r10;    limb 5, r9, r10, rbx\n",
            "limb 6, r10, rbx, rbp;  limb 7, rbx, rbp, r12;  limb 8, rbp, r12, r13\n",
            "limb 9, r12, r13, r14;  limb 10, r13, r14, r15; limb 11, r14, r15, none\n",
            ".purgem limb",
        )
    };
}

/// A `Product` of up to 12 limbs, whose running sum never leaves the registers.
///
/// The sum, the digit in rdx and two halves of a word product take all 15 registers. None is left
/// for a pointer, so the factor and the reducer are copied to the stack.
#[unsafe(naked)]
unsafe extern "C" fn in_registers<const N: usize, const ZEROS: usize, const TERMS: usize>(
    result: *mut u64,
    digits: *const u64,
    rounds: usize,
    factor: *const u64,
    reducer: *const u64,
    inverse: u64,
) {
    // The System V convention passes them in rdi, rsi, rdx, rcx, r8 and r9.
    naked_asm!(
        "sub rsp, {frame}",
        each_limb!(".if \\j >= 6; mov [rsp + {saved} + 8 * (\\j - 6)], \\this; .endif"),
        ".if {terms} == 2",
        "mov r10, [rcx + 8]; mov rcx, [rcx]",
        each_limb!("mov rax, [r10 + 8 * \\j]; mov [rsp + {second} + 8 * \\j], rax"),
        "lea rax, [8 * rdx]; mov [rsp + {between}], rax",
        ".endif",
        each_limb!(
            "mov rax, [rcx + 8 * \\j]; mov [rsp + 8 * \\j], rax",
            ".if \\j >= {zeros}",
            "mov rax, [r8 + 8 * \\j]; mov [rsp + {reducer} + 8 * \\j], rax",
            ".endif",
        ),
        "mov [rsp + {result}], rdi",
        "mov [rsp + {inverse}], r9",
        "lea rdx, [rsi + 8 * rdx]; mov [rsp + {end}], rdx",
        "mov rax, rsi",
        each_limb!("xor \\this, \\this"),
        "2:",
        "mov [rsp + {digit}], rax",
        "mov rdx, [rax]",
        // Adds digit·factor. Each high half takes the register that has just been read, which moves
        // the sum down by one limb. Its lowest limb ends in r11.
        "xor eax, eax",
        "mov r11, rcx",
        each_limb!(
            "mulx \\this, rax, [rsp + 8 * \\j]",
            "adcx \\below, rax",
            ".if \\j + 1 < {n}; adox \\this, \\above",
            ".else; mov eax, 0; adox \\this, rax; adcx \\this, rax; .endif",
        ),
        // Adds the second term's digit·factor. The lowest limb waits on the stack.
        ".if {terms} == 2",
        "mov [rsp + {lowest}], r11",
        "mov rax, [rsp + {digit}]; add rax, [rsp + {between}]; mov rdx, [rax]",
        "xor eax, eax",
        each_limb!(
            "mulx r11, rax, [rsp + {second} + 8 * \\j]",
            ".if \\j; adcx \\below, rax",
            ".else; adcx rax, [rsp + {lowest}]; mov [rsp + {lowest}], rax; .endif",
            "adox \\this, r11",
            ".if \\j + 1 == {n}; adc \\this, 0; .endif",
        ),
        "mov r11, [rsp + {lowest}]",
        ".endif",
        // Adds quotient·reducer.
        "mov rdx, r11",
        ".if {zeros}",
        "xor eax, eax",
        ".else",
        "imul rdx, [rsp + {inverse}]",
        // The lowest limb cancels, and carries unless it is 0.
        "xor eax, eax; not rax; adcx r11, rax",
        ".endif",
        each_limb!(
            ".if \\j >= {zeros}",
            "mulx r11, rax, [rsp + {reducer} + 8 * \\j]",
            ".if \\j; adcx \\below, rax; .endif",
            "adox \\this, r11",
            ".endif",
            ".if \\j + 1 == {n}; adc \\this, 0; .endif",
        ),
        "mov rax, [rsp + {digit}]",
        "add rax, 8",
        "cmp rax, [rsp + {end}]",
        "jne 2b",
        "mov rax, [rsp + {result}]",
        each_limb!(
            "mov [rax + 8 * \\j], \\this",
            ".if \\j >= 6; mov \\this, [rsp + {saved} + 8 * (\\j - 6)]; .endif",
        ),
        "add rsp, {frame}",
        "ret",
        n = const N,
        zeros = const ZEROS,
        terms = const TERMS,
        // The frame starts with the factor. `saved` has the six registers that the caller keeps.
        reducer = const 8 * N,
        result = const 16 * N,
        inverse = const 16 * N + 8,
        digit = const 16 * N + 16,
        end = const 16 * N + 24,
        saved = const 16 * N + 32,
        // These three serve a second term. `between` is the distance from a digit to its twin.
        between = const 16 * N + 80,
        lowest = const 16 * N + 88,
        second = const 16 * N + 96,
        frame = const 16 * N + 80 + (TERMS - 1) * (8 * N + 16),
    )
}

/// A `Product` of any size, whose running sum is in memory.
unsafe extern "C" fn in_memory<const N: usize, const ZEROS: usize>(
    result: *mut u64,
    digits: *const u64,
    rounds: usize,
    factor: *const u64,
    reducer: *const u64,
    inverse: u64,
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
    let mut sum = [0u64; N];
    for round in 0..rounds {
        // SAFETY: the sum, the factor and the reducer are N limbs, and each row starts above limb
        // 0.
        unsafe {
            asm!(
                "xor {zero:e}, {zero:e}",
                "mulx {carry}, {low}, [{factor}]",
                "adox {low}, [{sum}]",
                ".set .Lat, 8",
                row!("{factor}", "0"),
                "adox {carry}, {zero}",
                "mov {factor}, {carry}", // The top limb waits here.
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
                "adox {carry}, {factor}",
                "mov [{sum} + 8 * {n} - 8], {carry}",
                inout("rdx") *digits.add(round) => _,
                factor = inout(reg) factor => _,
                sum = in(reg) &raw mut sum,
                reducer = in(reg) reducer,
                inverse = in(reg) inverse,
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
    // SAFETY: `result` is N limbs.
    unsafe { *result.cast() = sum };
}
