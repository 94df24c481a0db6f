//! Replays the plain evaluation's transcripts, as `isosim/kernel/plain.py` describes.
//!
//! It checks `execute`, so it shares no code with that. Every number here is fully reduced.

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;
use pyo3::types::PyByteArray;

type Arguments = (PyBackedBytes, Py<PyByteArray>, PyBackedBytes, PyBackedBytes);

/// Carries out the spans of operations, one after the other, on the numbers in `memory`.
pub fn replay(py: Python<'_>, (modulus, memory, operations, spans): Arguments) -> PyResult<()> {
    let p: Vec<u64> = modulus.as_chunks().0.iter().map(|&limb| u64::from_le_bytes(limb)).collect();
    // SAFETY: no Python code runs until this returns, so nothing else reads or resizes the array.
    let numbers = unsafe { memory.bind(py).as_bytes_mut() }.as_chunks_mut().0;
    let transcripts =
        spans.as_chunks::<8>().0.iter().map(|span| &operations[at(span, 0)..at(span, 1)]);
    let transcripts: Vec<&[u8]> = transcripts.collect();
    // A length that is known here lets the compiler unroll the loops, for the commonest primes.
    match p.len() {
        4 => carry_out(&p[..4], numbers, &transcripts, &mut [0; 8]),
        8 => carry_out(&p[..8], numbers, &transcripts, &mut [0; 16]),
        limbs => carry_out(&p, numbers, &transcripts, &mut vec![0; 2 * limbs]),
    }
    Ok(())
}

/// One of the 32-bit integers in these bytes.
fn at(bytes: &[u8], number: usize) -> usize {
    u32::from_ne_bytes(bytes.as_chunks().0[number]) as usize
}

#[inline(always)]
fn carry_out(p: &[u64], numbers: &mut [[u8; 8]], transcripts: &[&[u8]], room: &mut [u64]) {
    let (n, (result, spare)) = (p.len(), room.split_at_mut(p.len()));
    // 1/p modulo 2^64, by Newton's method.
    let step = |x: u64, _| x.wrapping_mul(2u64.wrapping_sub(x.wrapping_mul(p[0])));
    let inverse = (0..6).fold(1, step);
    for operation in transcripts.iter().flat_map(|bytes| bytes.as_chunks::<16>().0) {
        let field = |number| at(operation, number);
        let sign = field(0) as u8 as char;
        if sign == '=' {
            numbers.copy_within(field(2) * n..field(2) * n + n, field(1) * n);
            continue;
        }
        let (left, right) = (&numbers[field(2) * n..][..n], &numbers[field(3) * n..][..n]);
        let a = |i: usize| u64::from_le_bytes(left[i]);
        let b = |i: usize| u64::from_le_bytes(right[i]);
        // `result` gets a number from −p up to 2p. `carry` is its top bit, or a difference's sign.
        let mut carry = false;
        match sign {
            '+' => (0..n).for_each(|i| (result[i], carry) = a(i).carrying_add(b(i), carry)),
            '-' => (0..n).for_each(|i| (result[i], carry) = a(i).borrowing_sub(b(i), carry)),
            '*' => {
                // Montgomery's product. Each round adds a(i)·b + q·p, and drops a limb that is 0.
                result.fill(0);
                for i in 0..n {
                    let (lowest, mut high) = a(i).carrying_mul(b(0), result[0]);
                    let q = lowest.wrapping_mul(inverse).wrapping_neg();
                    let (_, mut other) = q.carrying_mul(p[0], lowest);
                    for j in 1..n {
                        let low;
                        (low, high) = a(i).carrying_mul_add(b(j), result[j], high);
                        (result[j - 1], other) = q.carrying_mul_add(p[j], low, other);
                    }
                    (result[n - 1], carry) = high.carrying_add(other, carry);
                }
            }
            _ => {
                let is_zero = (0..n).all(|i| a(i) == 0);
                (0..n).for_each(|i| result[i] = if is_zero { b(i) } else { 0 });
            }
        }
        let mut wraps = false;
        match sign {
            '-' => (0..n).for_each(|i| (spare[i], wraps) = result[i].carrying_add(p[i], wraps)),
            _ => (0..n).for_each(|i| (spare[i], wraps) = result[i].borrowing_sub(p[i], wraps)),
        }
        // A mask picks the reduced one, as a branch would be mispredicted half of the time.
        let keeps = u64::from(!carry && (wraps || sign == '-')).wrapping_neg();
        for (i, limb) in numbers[field(1) * n..][..n].iter_mut().enumerate() {
            *limb = (result[i] & keeps | spare[i] & !keeps).to_le_bytes();
        }
    }
}
