//! The memory of a core's values.

use std::ops::Range;

const LINE_WORDS: usize = 8;

/// A cache line. A vector that lies across two is slow to load, and slower to load after a store.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
struct Line([u64; LINE_WORDS]);

/// Rows of words, one after the other from the start of a cache line.
pub struct Slots {
    lines: Vec<Line>,
    count: usize,
    stride: usize,
}

impl Slots {
    /// At least `count` slots of `stride` words, which are all zero.
    pub fn new(count: usize, stride: usize) -> Self {
        let mut slots = Self { lines: Vec::new(), count: 0, stride };
        slots.reserve(count);
        slots
    }

    /// Makes room for at least this many slots.
    pub fn reserve(&mut self, count: usize) {
        self.count = self.count.max(count.next_power_of_two());
        self.lines.resize((self.count * self.stride).div_ceil(LINE_WORDS), Line([0; LINE_WORDS]));
    }

    /// It is a power of two, so several slots all exist if their bitwise or is below it.
    pub fn count(&self) -> usize {
        self.count
    }

    /// The words of each slot.
    pub fn stride(&self) -> usize {
        self.stride
    }

    /// All slots' words.
    pub fn words(&mut self) -> &mut [u64] {
        // SAFETY: a line is its words and nothing else, and the lines hold all slots.
        unsafe {
            std::slice::from_raw_parts_mut(self.lines.as_mut_ptr().cast(), self.count * self.stride)
        }
    }

    /// The first word of slot 0.
    pub fn start(&self) -> *const u64 {
        self.lines.as_ptr().cast()
    }

    /// One slot's words.
    pub fn row(&self, slot: usize) -> &[u64] {
        assert!(slot < self.count);
        // SAFETY: as in `words`.
        unsafe { std::slice::from_raw_parts(self.start().add(slot * self.stride), self.stride) }
    }

    /// One slot's words, to change them.
    pub fn row_mut(&mut self, slot: usize) -> &mut [u64] {
        let place = self.place(slot);
        &mut self.words()[place]
    }

    /// Gives one slot the value of another.
    pub fn copy(&mut self, from: usize, to: usize) {
        let (from, to) = (self.place(from), self.place(to));
        self.words().copy_within(from, to.start);
    }

    fn place(&self, slot: usize) -> Range<usize> {
        slot * self.stride..(slot + 1) * self.stride
    }
}
