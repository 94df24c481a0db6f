//! Values with guard bits, which may be far above 2p. Each step checks its bounds on real values.
//!
//! `isosim/models/opcodes.py` defines the steps, and `isosim/models/reduction.py` the reductions.

use super::limbs::{self, is_below};
use super::wide::{Accumulator, Rows};
use super::{INVERT, Path, Scalar, Slots, modulus};
use crate::execute::plan::{Arithmetic, Kind, Operation, Slot};

/// The bound of a reduced value. Every bound here is a multiple of p that a value stays below.
pub const REDUCED: u64 = 2;

/// The codes of `Kind::Own` from here up are places in a list of `Exact` steps.
const FIRST_EXACT: usize = 3;

/// A step on whole integers.
#[derive(Clone, Copy, PartialEq)]
pub enum Exact {
    /// Only compares its left operand with the limit.
    Check {
        limit: u64,
    },
    Sum {
        limit: u64,
    },
    /// left − right + offset·p
    Difference {
        offset: u64,
        limit: u64,
    },
    /// Adds left·right to the accumulator.
    Accumulate,
    /// The same, and then empties the accumulator into a reduced result.
    Reduce,
    Clear,
}

impl Exact {
    /// What a plan calls it. It joins `known` if it is not there yet.
    pub fn kind(self, known: &mut Vec<Exact>) -> Result<Kind, &'static str> {
        if !known.contains(&self) {
            known.push(self);
        }
        let place = known.iter().take_while(|&&step| step != self).count();
        let code = u8::try_from(FIRST_EXACT + place);
        code.map(Kind::Own).map_err(|_| "the units' steps have too many different bounds")
    }

    /// (offset, limit), with 0 for one that it does not have.
    fn bounds(self) -> (u64, u64) {
        match self {
            Self::Check { limit } | Self::Sum { limit } => (0, limit),
            Self::Difference { offset, limit } => (offset, limit),
            Self::Accumulate | Self::Reduce | Self::Clear => (0, 0),
        }
    }
}

/// `modulus` is little-endian and odd. Products are reduced by `folds`, if there are any, and else
/// by Montgomery's method with R = 2^bits. `steps` are all that `Exact::kind` has listed.
pub fn arithmetic(
    modulus: &[u8],
    (bits, folds): (usize, usize),
    register_bound: u64,
    steps: &[Exact],
) -> Result<Box<dyn Arithmetic>, &'static str> {
    let bounds = steps.iter().map(|step| step.bounds());
    let largest = bounds.fold(register_bound, |most, (offset, limit)| most.max(offset).max(limit));
    let (length, _) = modulus::length_and_zeros(modulus);
    let factor_bits = length + largest.next_power_of_two().ilog2() as usize;
    // With one more bit, no sum wraps before it is checked. Nor does a reduced product, if R has it.
    let value_bits = factor_bits + 1;
    if folds == 0 && bits < value_bits {
        return Err("R is too small for the values of the registers");
    }
    let path = Path::chosen()?;
    let scalar = Scalar::new(modulus, bits.max(value_bits), value_bits, path)?;
    let multiple = |bound: u64| {
        let mut value = vec![0; scalar.field.p.len()];
        limbs::add_product(&mut value, &scalar.field.p, bound);
        value
    };
    let with_multiples = |&step: &Exact| {
        let (offset, limit) = step.bounds();
        Step { exact: step, offset: multiple(offset), limit: multiple(limit) }
    };
    Ok(Box::new(Guarded {
        steps: steps.iter().map(with_multiples).collect(),
        register_limit: multiple(register_bound),
        values: Slots::new(0, scalar.field.p.len()),
        accumulator: Accumulator::new(&scalar, length, factor_bits, folds),
        rows: scalar.rows(),
        broken: ("", 0),
        folds,
        scalar,
    }))
}

/// An exact step, with the multiples of p that its bounds stand for.
struct Step {
    exact: Exact,
    offset: Vec<u64>,
    limit: Vec<u64>,
}

/// What was too large, and its bound.
type Broken = (&'static str, u64);

struct Guarded {
    /// With folds, only an inversion uses its Montgomery product.
    scalar: Scalar,
    rows: Rows,
    folds: usize,
    steps: Vec<Step>,
    register_limit: Vec<u64>,
    values: Slots,
    accumulator: Accumulator,
    /// Why the last replay failed.
    broken: Broken,
}

impl Guarded {
    #[inline(always)]
    fn operate(&mut self, operation: &Operation) -> Result<(), Broken> {
        let slots @ [result, left, right] = operation.slots();
        let Self { scalar, rows, steps, values, accumulator, .. } = self;
        let step = match operation.kind {
            Kind::Multiply if self.folds == 0 => {
                scalar.multiply(slots, values.words());
                return below(values.row(result), scalar.field.twice(), (PRODUCT, REDUCED));
            }
            Kind::Multiply => return self.reduce(slots),
            Kind::Own(code) if usize::from(code) >= FIRST_EXACT => {
                &steps[usize::from(code) - FIRST_EXACT]
            }
            _ => return self.on_reduced(operation),
        };
        match step.exact {
            Exact::Check { limit } => below(values.row(left), &step.limit, (OPERAND, limit))?,
            Exact::Sum { limit } => {
                rows.sum(values, slots, false, &step.offset);
                below(values.row(result), &step.limit, ("a sum", limit))?;
            }
            Exact::Difference { offset, limit } => {
                below(values.row(right), &step.offset, ("a subtrahend", offset))?;
                rows.sum(values, slots, true, &step.offset);
                below(values.row(result), &step.limit, ("a difference", limit))?;
            }
            Exact::Accumulate => accumulator.add_product(values.row(left), values.row(right)),
            Exact::Reduce => self.reduce(slots)?,
            Exact::Clear => values.row_mut(result).fill(0),
        }
        Ok(())
    }

    /// result ← the reduction of the accumulator + left·right
    fn reduce(&mut self, [result, left, right]: [usize; 3]) -> Result<(), Broken> {
        let Self { scalar, values, accumulator, .. } = self;
        accumulator.add_product(values.row(left), values.row(right));
        if !accumulator.reduce(values.row_mut(result)) {
            return Err((PRODUCT, REDUCED));
        }
        below(values.row(result), scalar.field.twice(), (PRODUCT, REDUCED))
    }

    /// A basic operation other than a product. Those are built for values below 2p.
    #[inline(never)]
    fn on_reduced(&mut self, operation: &Operation) -> Result<(), Broken> {
        let [result, left, right] = operation.slots();
        let Self { scalar, values, .. } = self;
        let is_sum = matches!(operation.kind, Kind::Add | Kind::Subtract);
        for slot in [left, if is_sum { right } else { left }] {
            below(values.row(slot), scalar.field.twice(), (OPERAND, REDUCED))?;
        }
        super::on_words(scalar, operation, values);
        if operation.kind == INVERT && self.folds > 0 {
            // That gave R²/a, and the values have no scale. Each product with 1 divides by R.
            let words = values.stride();
            let mut pair = [values.row(result), &vec![0; words]].concat();
            pair[words] = 1;
            (0..2).for_each(|_| scalar.multiply([0, 0, 1], &mut pair));
            values.row_mut(result).copy_from_slice(&pair[..words]);
        }
        Ok(())
    }
}

const OPERAND: &str = "an operand";
const PRODUCT: &str = "a reduced product";

#[inline(always)]
fn below(value: &[u64], limit: &[u64], broken: Broken) -> Result<(), Broken> {
    if is_below(value, limit) { Ok(()) } else { Err(broken) }
}

impl Arithmetic for Guarded {
    fn reserve(&mut self, slots: usize) {
        self.values.reserve(slots);
    }

    fn set(&mut self, slot: usize, value: &[u8]) -> bool {
        let words = limbs::from_signed_bytes_below(value, &self.register_limit);
        words.map(|words| self.values.row_mut(slot).copy_from_slice(&words)).is_some()
    }

    fn get(&self, slot: usize) -> Vec<u8> {
        limbs::to_bytes(self.values.row(slot))
    }

    fn replay(&mut self, operations: &[Operation]) -> Result<(), usize> {
        for (at, operation) in operations.iter().enumerate() {
            if let Err(broken) = self.operate(operation) {
                self.broken = broken;
                return Err(at);
            }
        }
        Ok(())
    }

    fn overflow(&self) -> String {
        let (what, bound) = self.broken;
        format!("{what} is not below {bound}p")
    }

    fn commit(&mut self, results: &[(usize, Slot)]) {
        for &(register, slot) in results {
            self.values.copy(slot as usize, register);
        }
    }
}
