//! The vectors of AVX2 with FMA, and of AVX-512.

use std::arch::x86_64::*;

use super::narrow::{self, Narrow};
use super::vector::Vector;
use crate::execute::montgomery::slots::Slots;
use crate::execute::plan::Operation;

/// `Narrow::sums`, with AVX2.
#[target_feature(enable = "avx2")]
pub fn sums_of_four_lanes(form: &Narrow, operations: &[Operation], values: &mut Slots) -> usize {
    // SAFETY: the function's instructions are the vector's.
    unsafe { narrow::sums::<__m256i, 4>(form, operations, values) }
}

/// `Narrow::sums`, with AVX-512.
#[target_feature(enable = "avx512f")]
pub fn sums_of_eight_lanes(form: &Narrow, operations: &[Operation], values: &mut Slots) -> usize {
    // SAFETY: the function's instructions are the vector's.
    unsafe { narrow::sums::<__m512i, 8>(form, operations, values) }
}

/// Defines the methods of `Vector` that are one instruction on each lane, from the instructions'
/// names. `casts` take a register's bits as doubles, and back.
macro_rules! lane_by_lane {
    (splat: $splat:ident,
     on_integers: { $($of_integers:ident: $on_integers:ident,)* },
     casts: ($to_doubles:ident, $to_integers:ident),
     on_doubles: { $($of_doubles:ident: $on_doubles:ident,)* },
     add_product: $fused:ident,) => {
        #[inline(always)]
        unsafe fn splat(word: u64) -> Self {
            unsafe { $splat(word as i64) }
        }

        $(#[inline(always)]
        unsafe fn $of_integers(self, other: Self) -> Self {
            unsafe { $on_integers(self, other) }
        })*

        $(#[inline(always)]
        unsafe fn $of_doubles(self, other: Self) -> Self {
            unsafe { $to_integers($on_doubles($to_doubles(self), $to_doubles(other))) }
        })*

        #[inline(always)]
        unsafe fn add_product(self, a: Self, b: Self) -> Self {
            unsafe { $to_integers($fused($to_doubles(a), $to_doubles(b), $to_doubles(self))) }
        }
    };
}

// SAFETY, in each method: the caller vouches for the processor and the rows.
impl Vector<4> for __m256i {
    lane_by_lane! {
        splat: _mm256_set1_epi64x,
        on_integers: {
            and: _mm256_and_si256,
            xor: _mm256_xor_si256,
            add: _mm256_add_epi64,
            shifted_down: _mm256_srlv_epi64,
        },
        casts: (_mm256_castsi256_pd, _mm256_castpd_si256),
        on_doubles: { add_doubles: _mm256_add_pd, subtract_doubles: _mm256_sub_pd, },
        add_product: _mm256_fmadd_pd,
    }

    #[inline(always)]
    unsafe fn load_four(rows: &[*mut u64; 4], at: usize) -> [Self; 4] {
        unsafe { transposed(rows.map(|row| row.add(at).cast::<Self>().read_unaligned())) }
    }

    #[inline(always)]
    unsafe fn store_four(rows: &[*mut u64; 4], at: usize, words: [Self; 4]) {
        unsafe {
            for (row, four) in rows.iter().zip(transposed(words)) {
                row.add(at).cast::<Self>().write_unaligned(four);
            }
        }
    }

    #[inline(always)]
    unsafe fn one_lane_up(self, below: Self) -> Self {
        unsafe {
            let straddling = _mm256_permute2x128_si256::<0x21>(below, self);
            _mm256_alignr_epi8::<8>(self, straddling)
        }
    }

    #[inline(always)]
    unsafe fn or_shifted_up(self, other: Self, bits: Self) -> Self {
        unsafe { _mm256_or_si256(self, _mm256_sllv_epi64(other, bits)) }
    }
}

/// Four rows of four words, as four columns.
#[inline(always)]
unsafe fn transposed([a, b, c, d]: [__m256i; 4]) -> [__m256i; 4] {
    unsafe {
        let (even_ab, odd_ab) = (_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b));
        let (even_cd, odd_cd) = (_mm256_unpacklo_epi64(c, d), _mm256_unpackhi_epi64(c, d));
        // These take the low halves of two registers, and then the high ones.
        [
            _mm256_permute2x128_si256::<0x20>(even_ab, even_cd),
            _mm256_permute2x128_si256::<0x20>(odd_ab, odd_cd),
            _mm256_permute2x128_si256::<0x31>(even_ab, even_cd),
            _mm256_permute2x128_si256::<0x31>(odd_ab, odd_cd),
        ]
    }
}

// SAFETY, in each method: the caller vouches for the processor and the rows.
impl Vector<8> for __m512i {
    lane_by_lane! {
        splat: _mm512_set1_epi64,
        on_integers: {
            and: _mm512_and_si512,
            xor: _mm512_xor_si512,
            add: _mm512_add_epi64,
            shifted_down: _mm512_srlv_epi64,
        },
        casts: (_mm512_castsi512_pd, _mm512_castpd_si512),
        on_doubles: { add_doubles: _mm512_add_pd, subtract_doubles: _mm512_sub_pd, },
        add_product: _mm512_fmadd_pd,
    }

    #[inline(always)]
    unsafe fn load_four(rows: &[*mut u64; 8], at: usize) -> [Self; 4] {
        unsafe {
            let mut two_rows = [_mm512_setzero_si512(); 4];
            for (first, both) in two_rows.iter_mut().enumerate() {
                let row = |lane: usize| rows[lane].add(at).cast::<__m256i>().read_unaligned();
                *both = _mm512_inserti64x4::<1>(_mm512_castsi256_si512(row(first)), row(first + 4));
            }
            let [a, b, c, d] = two_rows;
            let (even_ab, odd_ab) = (_mm512_unpacklo_epi64(a, b), _mm512_unpackhi_epi64(a, b));
            let (even_cd, odd_cd) = (_mm512_unpacklo_epi64(c, d), _mm512_unpackhi_epi64(c, d));
            // These take the even quarters of two registers, and then the odd ones.
            [
                _mm512_shuffle_i64x2::<0b10_00_10_00>(even_ab, even_cd),
                _mm512_shuffle_i64x2::<0b10_00_10_00>(odd_ab, odd_cd),
                _mm512_shuffle_i64x2::<0b11_01_11_01>(even_ab, even_cd),
                _mm512_shuffle_i64x2::<0b11_01_11_01>(odd_ab, odd_cd),
            ]
        }
    }

    #[inline(always)]
    unsafe fn store_four(rows: &[*mut u64; 8], at: usize, [w, x, y, z]: [Self; 4]) {
        unsafe {
            // The quarters of each word's register are the rows 0 and 1, 4 and 5, 2 and 3, 6 and 7.
            let low_half = _mm512_setr_epi64(0, 1, 8, 9, 2, 3, 10, 11);
            let high_half = _mm512_setr_epi64(4, 5, 12, 13, 6, 7, 14, 15);
            for (first, half) in [(0, low_half), (2, high_half)] {
                let even = _mm512_permutex2var_epi64(w, half, y);
                let odd = _mm512_permutex2var_epi64(x, half, z);
                let pair = [_mm512_unpacklo_epi64(even, odd), _mm512_unpackhi_epi64(even, odd)];
                for (lane, both) in (first..).zip(pair) {
                    let row = |lane: usize| rows[lane].add(at).cast::<__m256i>();
                    row(lane).write_unaligned(_mm512_castsi512_si256(both));
                    row(lane + 4).write_unaligned(_mm512_extracti64x4_epi64::<1>(both));
                }
            }
        }
    }

    #[inline(always)]
    unsafe fn one_lane_up(self, below: Self) -> Self {
        unsafe { _mm512_alignr_epi64::<7>(self, below) }
    }

    #[inline(always)]
    unsafe fn or_shifted_up(self, other: Self, bits: Self) -> Self {
        // With a plain `or`, the compiler adds a test of each shift for 64 or more.
        const OR: i32 = 0xfc;
        unsafe { _mm512_ternarylogic_epi64::<OR>(self, _mm512_sllv_epi64(other, bits), self) }
    }
}
