//! What the vector multipliers do with a register, in AVX2 with FMA and in AVX-512.

use std::arch::x86_64::*;

/// A register of `LANES` words. Its methods need a processor that has such registers.
pub trait Vector<const LANES: usize>: Copy {
    /// Two adjacent words of each row, from word `at` on: the first of all rows, then the second.
    unsafe fn load_pair(rows: &[*mut u64; LANES], at: usize) -> [Self; 2];
    /// The reverse of `load_pair`.
    unsafe fn store_pair(rows: &[*mut u64; LANES], at: usize, pair: [Self; 2]);
    /// The same word in each lane.
    unsafe fn splat(word: u64) -> Self;
    unsafe fn and(self, other: Self) -> Self;
    unsafe fn or(self, other: Self) -> Self;
    /// The sum of integers, which wraps.
    unsafe fn add(self, other: Self) -> Self;
    /// A shift by 64 bits or more gives 0.
    unsafe fn shifted_down(self, bits: u64) -> Self;
    /// self | other << bits. A shift by 64 bits or more gives 0.
    unsafe fn or_shifted_up(self, other: Self, bits: u64) -> Self;
    /// This and the next two take each word as the bits of a double.
    unsafe fn add_doubles(self, other: Self) -> Self;
    unsafe fn subtract_doubles(self, other: Self) -> Self;
    /// self + a·b, rounded once.
    unsafe fn add_product(self, a: Self, b: Self) -> Self;
}

// SAFETY, in each method: the caller vouches for the processor and the rows.
impl Vector<4> for __m256i {
    #[inline(always)]
    unsafe fn load_pair(rows: &[*mut u64; 4], at: usize) -> [Self; 2] {
        unsafe {
            let row = |lane: usize| rows[lane].add(at).cast();
            let (even, odd) =
                (_mm256_loadu2_m128i(row(2), row(0)), _mm256_loadu2_m128i(row(3), row(1)));
            [_mm256_unpacklo_epi64(even, odd), _mm256_unpackhi_epi64(even, odd)]
        }
    }

    #[inline(always)]
    unsafe fn store_pair(rows: &[*mut u64; 4], at: usize, [low, high]: [Self; 2]) {
        unsafe {
            let row = |lane: usize| rows[lane].add(at).cast();
            _mm256_storeu2_m128i(row(2), row(0), _mm256_unpacklo_epi64(low, high));
            _mm256_storeu2_m128i(row(3), row(1), _mm256_unpackhi_epi64(low, high));
        }
    }

    #[inline(always)]
    unsafe fn splat(word: u64) -> Self {
        unsafe { _mm256_set1_epi64x(word as i64) }
    }

    #[inline(always)]
    unsafe fn and(self, other: Self) -> Self {
        unsafe { _mm256_and_si256(self, other) }
    }

    #[inline(always)]
    unsafe fn or(self, other: Self) -> Self {
        unsafe { _mm256_or_si256(self, other) }
    }

    #[inline(always)]
    unsafe fn add(self, other: Self) -> Self {
        unsafe { _mm256_add_epi64(self, other) }
    }

    #[inline(always)]
    unsafe fn shifted_down(self, bits: u64) -> Self {
        unsafe { _mm256_srlv_epi64(self, Self::splat(bits)) }
    }

    #[inline(always)]
    unsafe fn or_shifted_up(self, other: Self, bits: u64) -> Self {
        unsafe { self.or(_mm256_sllv_epi64(other, Self::splat(bits))) }
    }

    #[inline(always)]
    unsafe fn add_doubles(self, other: Self) -> Self {
        unsafe {
            _mm256_castpd_si256(_mm256_add_pd(
                _mm256_castsi256_pd(self),
                _mm256_castsi256_pd(other),
            ))
        }
    }

    #[inline(always)]
    unsafe fn subtract_doubles(self, other: Self) -> Self {
        unsafe {
            _mm256_castpd_si256(_mm256_sub_pd(
                _mm256_castsi256_pd(self),
                _mm256_castsi256_pd(other),
            ))
        }
    }

    #[inline(always)]
    unsafe fn add_product(self, a: Self, b: Self) -> Self {
        unsafe {
            let (a, b) = (_mm256_castsi256_pd(a), _mm256_castsi256_pd(b));
            _mm256_castpd_si256(_mm256_fmadd_pd(a, b, _mm256_castsi256_pd(self)))
        }
    }
}

// SAFETY, in each method: the caller vouches for the processor and the rows.
impl Vector<8> for __m512i {
    #[inline(always)]
    unsafe fn load_pair(rows: &[*mut u64; 8], at: usize) -> [Self; 2] {
        unsafe {
            let mut halves = [_mm512_setzero_si512(); 2];
            for (first, half) in halves.iter_mut().enumerate() {
                let row = |step: usize| rows[first + 2 * step].add(at).cast();
                let low = _mm512_castsi256_si512(_mm256_loadu2_m128i(row(1), row(0)));
                *half = _mm512_inserti64x4::<1>(low, _mm256_loadu2_m128i(row(3), row(2)));
            }
            let [even, odd] = halves;
            [_mm512_unpacklo_epi64(even, odd), _mm512_unpackhi_epi64(even, odd)]
        }
    }

    #[inline(always)]
    unsafe fn store_pair(rows: &[*mut u64; 8], at: usize, [low, high]: [Self; 2]) {
        unsafe {
            let halves = [_mm512_unpacklo_epi64(low, high), _mm512_unpackhi_epi64(low, high)];
            for (first, &half) in halves.iter().enumerate() {
                let row = |step: usize| rows[first + 2 * step].add(at).cast();
                _mm256_storeu2_m128i(row(1), row(0), _mm512_castsi512_si256(half));
                _mm256_storeu2_m128i(row(3), row(2), _mm512_extracti64x4_epi64::<1>(half));
            }
        }
    }

    #[inline(always)]
    unsafe fn splat(word: u64) -> Self {
        unsafe { _mm512_set1_epi64(word as i64) }
    }

    #[inline(always)]
    unsafe fn and(self, other: Self) -> Self {
        unsafe { _mm512_and_si512(self, other) }
    }

    #[inline(always)]
    unsafe fn or(self, other: Self) -> Self {
        unsafe { _mm512_or_si512(self, other) }
    }

    #[inline(always)]
    unsafe fn add(self, other: Self) -> Self {
        unsafe { _mm512_add_epi64(self, other) }
    }

    #[inline(always)]
    unsafe fn shifted_down(self, bits: u64) -> Self {
        unsafe { _mm512_srlv_epi64(self, Self::splat(bits)) }
    }

    #[inline(always)]
    unsafe fn or_shifted_up(self, other: Self, bits: u64) -> Self {
        unsafe { self.or(_mm512_sllv_epi64(other, Self::splat(bits))) }
    }

    #[inline(always)]
    unsafe fn add_doubles(self, other: Self) -> Self {
        unsafe {
            _mm512_castpd_si512(_mm512_add_pd(
                _mm512_castsi512_pd(self),
                _mm512_castsi512_pd(other),
            ))
        }
    }

    #[inline(always)]
    unsafe fn subtract_doubles(self, other: Self) -> Self {
        unsafe {
            _mm512_castpd_si512(_mm512_sub_pd(
                _mm512_castsi512_pd(self),
                _mm512_castsi512_pd(other),
            ))
        }
    }

    #[inline(always)]
    unsafe fn add_product(self, a: Self, b: Self) -> Self {
        unsafe {
            let (a, b) = (_mm512_castsi512_pd(a), _mm512_castsi512_pd(b));
            _mm512_castpd_si512(_mm512_fmadd_pd(a, b, _mm512_castsi512_pd(self)))
        }
    }
}
