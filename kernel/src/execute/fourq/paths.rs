//! The rules of the FourQ core's multiplier path and adder path.

use std::collections::VecDeque;
use std::rc::Rc;

use crate::execute::fault::{Fault, fault};
use crate::execute::plan::{Builder, Kind, Operand, Pending};

/// The RAM's two outputs, which both paths may load. They are never discarded, so each value of a
/// routine has a slot of its own: at 16 bytes a value, reuse would save nothing that matters.
pub type Operands = Rc<(Operand, Operand)>;

/// (its code, the first cycle in which it holds the accumulator, the first in which it has
/// let it go). Both count from its start.
pub type PartialProduct = (usize, u64, u64);

struct Product {
    result: Pending,
    /// Known once its last partial product has started.
    ready: Option<u64>,
    /// The first cycle in which the accumulator has let it go.
    lost: Option<u64>,
}

/// The state of the multiplier path: its input registers and its accumulator.
pub struct Multiplier<'a> {
    parts: &'a [PartialProduct],
    inputs: Option<Operands>,
    next_part: usize,
    accumulator_free: u64,
    /// Those that the adder has not yet folded.
    products: VecDeque<Product>,
}

impl<'a> Multiplier<'a> {
    /// An idle multiplier, whose products each take these partial products in order.
    pub fn new(parts: &'a [PartialProduct]) -> Self {
        Self { parts, inputs: None, next_part: 0, accumulator_free: 0, products: VecDeque::new() }
    }

    /// Whether it holds neither operands nor a product.
    pub fn is_idle(&self) -> bool {
        self.inputs.is_none() && self.products.is_empty()
    }

    /// Fills the input registers, which the last product must have let go.
    pub fn load(&mut self, cycle: u64, operands: Operands) -> Result<(), Fault> {
        match self.inputs.replace(operands) {
            Some(_) => fault("busy unit", cycle, "the multiplier still needs its operands"),
            None => Ok(()),
        }
    }

    /// Starts the partial product with this code. The first one records the whole product.
    pub fn start(&mut self, cycle: u64, code: usize, builder: &mut Builder) -> Result<(), Fault> {
        let Some(part) = self.parts.iter().position(|part| part.0 == code) else {
            return fault("bad instruction", cycle, format!("no multiplier code is {code}"));
        };
        let Some(inputs) = &self.inputs else {
            return fault("early read", cycle, "the multiplier has no operands");
        };
        if part != self.next_part {
            return fault("bad instruction", cycle, "the partial products are out of order");
        }
        let (_, holds_from, holds_until) = self.parts[part];
        if cycle + holds_from < self.accumulator_free {
            return fault("busy unit", cycle, "two partial products would meet in one cycle");
        }
        self.accumulator_free = cycle + holds_until;
        if part == 0 {
            if let Some(earlier) = self.products.back_mut() {
                earlier.lost = Some(cycle + holds_from + 1);
            }
            let result = builder.operate(cycle, Kind::Multiply, &inputs.0, &inputs.1);
            self.products.push_back(Product { result, ready: None, lost: None });
        }
        self.next_part = (part + 1) % self.parts.len();
        if let Some(product) = self.products.back_mut().filter(|_| self.next_part == 0) {
            product.ready = Some(self.accumulator_free);
            self.inputs = None;
        }
        Ok(())
    }

    fn collect(&mut self, cycle: u64) -> Result<Pending, Fault> {
        let finished = |product: &mut Product| product.ready.is_some_and(|ready| cycle >= ready);
        let Some(product) = self.products.pop_front_if(finished) else {
            return fault("early read", cycle, "the accumulator has no product ready");
        };
        if product.lost.is_some_and(|lost| cycle >= lost) {
            return fault("expired result", cycle, "the accumulator was cleared");
        }
        Ok(product.result)
    }
}

/// Where the adder takes its operands from, in the pass before the reduction.
pub enum FirstPass {
    /// On both input registers.
    Inputs(Kind),
    /// On the output register and input B.
    Result(Kind),
    /// On the two halves of the multiplier's product.
    Fold,
}

/// The state of the adder path: its input registers and its output register.
#[derive(Default)]
pub struct Adder {
    inputs: Option<Operands>,
    output: Option<Operand>,
    /// The output, until it is written.
    unwritten: Option<Pending>,
    unreduced: bool,
}

impl Adder {
    /// Whether it holds neither operands nor an unwritten result.
    pub fn is_idle(&self) -> bool {
        self.inputs.is_none() && self.unwritten.is_none()
    }

    /// Fills the input registers, which the last sum must have used.
    pub fn load(&mut self, cycle: u64, operands: Operands) -> Result<(), Fault> {
        match self.inputs.replace(operands) {
            Some(_) => fault("busy unit", cycle, "the adder still needs its operands"),
            None => Ok(()),
        }
    }

    /// The reduced result, for a write to the RAM.
    pub fn collect(&mut self, cycle: u64) -> Result<Pending, Fault> {
        match self.unwritten.take() {
            Some(result) if !self.unreduced => Ok(result),
            _ => fault("early read", cycle, "the adder has no new reduced result to write"),
        }
    }

    /// The second pass, which adds the carry back in.
    pub fn reduce(&mut self, cycle: u64) -> Result<(), Fault> {
        if !std::mem::take(&mut self.unreduced) {
            return fault("early read", cycle, "the adder has no sum to reduce");
        }
        Ok(())
    }

    /// The first pass, which leaves an unreduced sum in the output register.
    pub fn start(
        &mut self,
        cycle: u64,
        pass: FirstPass,
        multiplier: &mut Multiplier,
        builder: &mut Builder,
    ) -> Result<(), Fault> {
        if self.unreduced {
            return fault("busy unit", cycle, "the adder has yet to reduce its sum");
        }
        let result = match pass {
            FirstPass::Result(kind) => {
                let Some(output) = self.output.take() else {
                    return fault("early read", cycle, "the adder has no result to go on from");
                };
                builder.operate(cycle, kind, &output, &self.take_inputs(cycle)?.1)
            }
            _ if self.unwritten.is_some() => {
                return fault("expired result", cycle, "the adder overwrites an unused result");
            }
            FirstPass::Inputs(kind) => {
                let inputs = self.take_inputs(cycle)?;
                builder.operate(cycle, kind, &inputs.0, &inputs.1)
            }
            FirstPass::Fold => multiplier.collect(cycle)?,
        };
        self.output = Some(builder.forward(&result));
        self.unwritten = Some(result);
        self.unreduced = true;
        Ok(())
    }

    fn take_inputs(&mut self, cycle: u64) -> Result<Operands, Fault> {
        match self.inputs.take() {
            Some(inputs) => Ok(inputs),
            None => fault("early read", cycle, "the adder has no operands"),
        }
    }
}
