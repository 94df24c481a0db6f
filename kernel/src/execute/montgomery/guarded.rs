//! Values with guard bits, which may be far above 2p. Each step checks its bounds on real values.
//!
//! `isosim/models/opcodes.py` defines the steps, and `isosim/models/reduction.py` the reductions.

use super::limbs::{self, is_below};
use super::wide::Wide;
use super::{COPY, INVERT, Path, Scalar, Slots, modulus};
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
    /// Names the factors of the first product of a sum. A `Reduce` is the very next step.
    FirstProduct,
    /// That product plus left·right, reduced.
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
            Self::FirstProduct | Self::Reduce | Self::Clear => (0, 0),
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
    let multiple = |bound: u64, limbs: usize| {
        let p = limbs::from_bytes(modulus, length.div_ceil(64)).expect("the limbs hold p");
        let mut value = vec![0; limbs];
        limbs::add_product(&mut value, &p, bound);
        value
    };
    let bits_of = |bound: u64| limbs::length(&multiple(bound, length.div_ceil(64) + 1));
    // No step can give more than two values and p, so nothing wraps before it is checked.
    let (factor_bits, value_bits) = (bits_of(largest), bits_of(2 * largest + 1));
    if folds == 0 && bits < factor_bits {
        return Err("R is too small for the values of the registers");
    }
    let radix_bits = if folds == 0 { bits } else { value_bits };
    let scalar = Scalar::new(modulus, radix_bits, value_bits, Path::chosen()?)?;
    let limbs = scalar.field.p.len();
    let bound = |multiples| Bound::new(multiples, multiple(multiples, limbs), value_bits);
    let with_bounds = |&exact: &Exact| {
        let (offset, limit) = exact.bounds();
        Step { exact, offset: bound(offset), limit: bound(limit) }
    };
    Ok(Box::new(Guarded {
        steps: steps.iter().map(with_bounds).collect(),
        register: bound(register_bound),
        reduced: bound(REDUCED),
        values: Slots::new(0, limbs),
        wide: Wide::new(&scalar.field, length, factor_bits, folds),
        first_product: [0; 2],
        broken: ("", 0),
        has_folds: folds > 0,
        scalar,
    }))
}

/// What was too large, and its bound.
type Broken = (&'static str, u64);

const OPERAND: &str = "an operand";
const PRODUCT: &str = "a reduced product";

/// A multiple of p that a value must stay below.
struct Bound {
    multiples: u64,
    value: Vec<u64>,
    /// The place of the two highest limbs that any value has, and what it has there itself.
    top: (usize, u128),
}

impl Bound {
    fn new(multiples: u64, value: Vec<u64>, value_bits: usize) -> Self {
        let place = value_bits.div_ceil(64).saturating_sub(2);
        Self { multiples, top: (place, two_limbs(&value, place)), value }
    }

    /// The top limbs nearly always tell, and then every branch goes the same way.
    #[inline(always)]
    fn check(&self, what: &'static str, value: &[u64]) -> Result<(), Broken> {
        let (place, top) = self.top;
        if two_limbs(value, place) < top { Ok(()) } else { self.check_all(what, value) }
    }

    #[cold]
    #[inline(never)]
    fn check_all(&self, what: &'static str, value: &[u64]) -> Result<(), Broken> {
        if is_below(value, &self.value) { Ok(()) } else { Err((what, self.multiples)) }
    }
}

#[inline(always)]
fn two_limbs(value: &[u64], place: usize) -> u128 {
    u128::from(value[place + 1]) << 64 | u128::from(value[place])
}

/// An exact step. A bound that it does not have is 0.
struct Step {
    exact: Exact,
    offset: Bound,
    limit: Bound,
}

struct Guarded {
    /// With folds, only an inversion uses its Montgomery product.
    scalar: Scalar,
    wide: Wide,
    has_folds: bool,
    steps: Vec<Step>,
    register: Bound,
    reduced: Bound,
    values: Slots,
    /// The slots that the last `Exact::FirstProduct` named.
    first_product: [usize; 2],
    /// Why the last replay failed.
    broken: Broken,
}

impl Guarded {
    #[inline(always)]
    fn operate(&mut self, operation: &Operation) -> Result<(), Broken> {
        let slots @ [result, left, right] = operation.slots();
        let Self { scalar, steps, values, .. } = self;
        let Step { exact, offset, limit } = match operation.kind {
            Kind::Own(code) if usize::from(code) >= FIRST_EXACT => {
                &steps[usize::from(code) - FIRST_EXACT]
            }
            Kind::Multiply if self.has_folds => return self.reduce(result, [[left, right]]),
            Kind::Multiply => {
                scalar.multiply(slots, values.words());
                return self.reduced.check(PRODUCT, values.row(result));
            }
            COPY => {
                values.copy(left, result);
                return Ok(());
            }
            _ => return self.on_reduced(operation),
        };
        match exact {
            Exact::Check { .. } => limit.check(OPERAND, values.row(left))?,
            Exact::Sum { .. } => {
                scalar.offset_sum(slots, false, &offset.value, values);
                limit.check("a sum", values.row(result))?;
            }
            Exact::Difference { .. } => {
                offset.check("a subtrahend", values.row(right))?;
                scalar.offset_sum(slots, true, &offset.value, values);
                limit.check("a difference", values.row(result))?;
            }
            Exact::FirstProduct => self.first_product = [left, right],
            Exact::Reduce => {
                let products = [self.first_product, [left, right]];
                if self.has_folds || !scalar.sum_of_products(result, products, values) {
                    return self.reduce(result, products);
                }
                self.reduced.check(PRODUCT, values.row(result))?;
            }
            Exact::Clear => values.row_mut(result).fill(0),
        }
        Ok(())
    }

    /// result ← the reduced sum of the products of these pairs of slots
    fn reduce<const TERMS: usize>(
        &mut self,
        result: usize,
        products: [[usize; 2]; TERMS],
    ) -> Result<(), Broken> {
        let Self { scalar, values, wide, .. } = self;
        let is_reduced = wide.reduce(&scalar.field, result, products, values);
        if is_reduced { Ok(()) } else { Err((PRODUCT, REDUCED)) }
    }

    /// A basic operation other than a product. Those are built for values below 2p.
    #[inline(never)]
    fn on_reduced(&mut self, operation: &Operation) -> Result<(), Broken> {
        let [result, left, right] = operation.slots();
        let Self { scalar, values, .. } = self;
        let is_sum = matches!(operation.kind, Kind::Add | Kind::Subtract);
        for slot in [left, if is_sum { right } else { left }] {
            self.reduced.check(OPERAND, values.row(slot))?;
        }
        super::on_words(scalar, operation, values);
        if operation.kind == INVERT && self.has_folds {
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

impl Arithmetic for Guarded {
    fn reserve(&mut self, slots: usize) {
        self.values.reserve(slots);
    }

    fn set(&mut self, slot: usize, value: &[u8]) -> bool {
        let words = limbs::from_signed_bytes_below(value, &self.register.value);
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
