//! Counts what routines tell the units to do, on a machine whose words each drive one cycle.

use pyo3::prelude::*;
use pyo3::pybacked::PyBackedBytes;

use super::word::Field;

/// The fields of a `Probe` in `isosim/simulator/counting.py`.
type Probe = (Field, (usize, usize), u64, Vec<usize>);

/// (entry, calls, the cycles of one call)
type Calls = (usize, u64, u64);

/// The words that all the calls fetch, and each probe's busy cycles.
pub fn count(
    _: Python<'_>,
    arguments: (PyBackedBytes, usize, Field, Vec<Probe>, Vec<Calls>),
) -> PyResult<(u64, Vec<u64>)> {
    let (program, word_bytes, stall, probes, routines) = arguments;
    let (mut fetched, mut busy) = (0, vec![0; probes.len()]);
    let mut acting = Vec::new();
    for (entry, calls, cycles) in routines {
        let mut cycle = 0;
        let mut words = program.chunks_exact(word_bytes).skip(entry).map(word);
        acting.clear();
        while let Some(word) = words.next().filter(|_| cycle < cycles) {
            fetched += calls;
            if stall.is_set(word) {
                cycle += stall.below().of(word) as u64;
            } else {
                acting.push((word, cycle));
                cycle += 1;
            }
        }
        for (probe, busy) in probes.iter().zip(&mut busy) {
            *busy += calls * busy_cycles(probe, &acting);
        }
    }
    Ok((fetched, busy))
}

/// Of one call, which acts on these words in these cycles.
fn busy_cycles((field, codes, length, takers): &Probe, acting: &[(u128, u64)]) -> u64 {
    let starts = acting.iter().filter(|(word, _)| (codes.0..=codes.1).contains(&field.of(*word)));
    if *length == 1 {
        return starts.count() as u64;
    }
    let (mut busy, mut free_from) = (0, vec![0; takers.len()]);
    for (&(_, cycle), &taker) in starts.zip(takers.iter().cycle()) {
        busy += cycle + length - cycle.max(free_from[taker]);
        free_from[taker] = cycle + length;
    }
    busy
}

/// From 8 or 16 little-endian bytes.
fn word(bytes: &[u8]) -> u128 {
    let halves = bytes.as_chunks().0.iter().rev();
    halves.fold(0, |word, &half| word << u64::BITS | u128::from(u64::from_le_bytes(half)))
}
