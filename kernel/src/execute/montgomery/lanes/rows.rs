//! Finds the slots of a batch's products, one for each lane.

use crate::execute::montgomery::slots::Slots;
use crate::execute::plan::{Operation, Slot};

/// A batch that fills all lanes. Spare lanes repeat its last product.
pub struct Batch<const LANES: usize>([Operation; LANES]);

impl<const LANES: usize> Batch<LANES> {
    /// From one product or more.
    #[inline(always)]
    pub fn new(products: &[Operation]) -> Self {
        if let Some(&all) = products.first_chunk() {
            return Self(all);
        }
        let mut all = [products[products.len() - 1]; LANES];
        for (lane, product) in all.iter_mut().enumerate() {
            *product = products[lane.min(products.len() - 1)];
        }
        Self(all)
    }

    /// Where one slot of each product starts.
    #[inline(always)]
    pub fn rows(&self, slot: impl Fn(&Operation) -> Slot, values: &mut Slots) -> [*mut u64; LANES] {
        let (mut rows, mut bits) = ([values.words().as_mut_ptr(); LANES], 0);
        for (row, product) in rows.iter_mut().zip(&self.0) {
            bits |= slot(product) as usize;
            *row = row.wrapping_add(slot(product) as usize * values.stride());
        }
        assert!(bits < values.count());
        rows
    }
}
