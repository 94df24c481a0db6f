//! What the vector code does with a register.

/// A register of `LANES` words. Its methods need a processor that has such registers.
pub trait Vector<const LANES: usize>: Copy {
    /// Four adjacent words of each row, from word `at` on: the first of all rows, then the second,
    /// and so on. Each row has a lane of its own, but the lanes need not be in the rows' order.
    unsafe fn load_four(rows: &[*mut u64; LANES], at: usize) -> [Self; 4];
    /// The reverse of `load_four`.
    unsafe fn store_four(rows: &[*mut u64; LANES], at: usize, words: [Self; 4]);
    /// The same word in each lane.
    unsafe fn splat(word: u64) -> Self;
    unsafe fn and(self, other: Self) -> Self;
    unsafe fn xor(self, other: Self) -> Self;
    /// Each word in the next lane. The first lane gets the last word of `below`.
    unsafe fn one_lane_up(self, below: Self) -> Self;
    /// The sum of integers, which wraps.
    unsafe fn add(self, other: Self) -> Self;
    /// A shift by 64 bits or more gives 0.
    unsafe fn shifted_down(self, bits: Self) -> Self;
    /// self | other << bits. A shift by 64 bits or more gives 0.
    unsafe fn or_shifted_up(self, other: Self, bits: Self) -> Self;
    /// This and the next two take each word as the bits of a double.
    unsafe fn add_doubles(self, other: Self) -> Self;
    unsafe fn subtract_doubles(self, other: Self) -> Self;
    /// self + a·b, rounded once.
    unsafe fn add_product(self, a: Self, b: Self) -> Self;
}
