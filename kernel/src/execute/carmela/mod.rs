//! Decodes and checks a routine of Carmela.

mod signed;

use std::collections::HashMap;

use super::fault::{Fault, fault};
use super::plan::{Builder, Kind, Plan, Test};
use super::sequencer::{Model, Selector};
use super::tables::tables;
use super::word::Field;

/// (address, stride)
type OperandFields = (Field, Field);

tables! {
    pub struct Machine {
        modulus: Vec<u8>,
        montgomery_bits: usize,
        registers: usize,
        scratch_base: usize,
        control: ControlCycles,
        /// For each opcode of the MAC: (lanes, cycles).
        batches: HashMap<usize, (usize, u64)>,
        fields: Fields,
        codes: Codes,
    }

    struct ControlCycles {
        issue: u64,
        call: u64,
        select: u64,
    }

    struct Fields {
        opcode: Field,
        offset: Field,
        left: OperandFields,
        right: OperandFields,
        result: OperandFields,
        enabled: Field,
        subtract: Field,
    }

    struct Codes {
        r#return: usize,
        call: usize,
        select: usize,
        multiply: usize,
        square: usize,
        reduce: usize,
        test: usize,
    }
}

/// The decoder and the arithmetic, from the tables that the machine's `native.py` passes in.
pub fn model(machine: Machine, program: Vec<u64>) -> Result<Model, &'static str> {
    let arithmetic = signed::arithmetic(&machine.modulus, machine.montgomery_bits)?;
    let registers = machine.registers;
    let decode = Box::new(move |entry, selector| machine.decode(&program, entry, selector));
    Ok(Model { registers, decode, arithmetic })
}

impl Machine {
    fn decode(&self, program: &[u64], entry: usize, selector: Selector) -> Result<Plan, Fault> {
        let mut routine = Routine {
            machine: self,
            program,
            selected: selector.slot + selector.key_digit,
            pointer: None,
            builder: Builder::new(self.registers, self.scratch_base),
            cycle: 0,
        };
        routine.run(entry, false)?;
        Ok(routine.builder.finish(routine.cycle))
    }
}

/// An enabled lane, with its addresses resolved.
struct Lane {
    number: u64,
    kind: Kind,
    left: usize,
    right: usize,
    result: usize,
}

struct Routine<'a> {
    machine: &'a Machine,
    program: &'a [u64],
    selected: usize,
    pointer: Option<usize>,
    builder: Builder,
    cycle: u64,
}

impl Routine<'_> {
    fn run(&mut self, mut address: usize, called: bool) -> Result<(), Fault> {
        let Machine { fields, codes, control, batches, .. } = self.machine;
        loop {
            let word = self.fetch(address)?;
            let opcode = fields.opcode.of(word);
            if let Some(&(width, cycles)) = batches.get(&opcode) {
                let lanes = self.load(address, opcode, width)?;
                self.cycle += control.issue;
                self.check_results(&lanes)?;
                self.operate(&lanes, self.cycle + cycles - width as u64)?;
                self.cycle += cycles;
                address += width;
                continue;
            }
            if opcode == codes.r#return {
                self.cycle += control.call;
                return Ok(());
            } else if opcode == codes.select {
                self.pointer = Some(self.selected);
                self.cycle += control.select;
            } else if opcode != codes.call {
                return fault("bad instruction", self.cycle, format!("no opcode is {opcode}"));
            } else if called {
                return fault("bad instruction", self.cycle, "calls do not nest");
            } else {
                self.run(address + fields.offset.of(word), true)?;
            }
            address += 1;
        }
    }

    fn fetch(&self, address: usize) -> Result<u64, Fault> {
        match self.program.get(address) {
            Some(&word) => Ok(word),
            None => fault("bad address", self.cycle, "the routine runs past the program ROM"),
        }
    }

    fn load(&self, address: usize, opcode: usize, width: usize) -> Result<Vec<Lane>, Fault> {
        let Machine { fields, codes, .. } = self.machine;
        let unary = opcode == codes.square || opcode == codes.reduce;
        let mut lanes = Vec::with_capacity(width);
        for number in 0..width {
            let word = self.fetch(address + number)?;
            if fields.opcode.of(word) != opcode {
                let detail = format!("the batch has no lane {number}");
                return fault("bad instruction", self.cycle, detail);
            }
            if !fields.enabled.is_set(word) {
                continue;
            }
            let subtracts = fields.subtract.is_set(word);
            let kind = match opcode {
                _ if opcode == codes.multiply || opcode == codes.square => Kind::Multiply,
                _ if opcode == codes.reduce => signed::REDUCE,
                _ if opcode == codes.test && subtracts => Kind::Keep(Test::Odd),
                _ if opcode == codes.test => Kind::Keep(Test::Zero),
                _ if subtracts => Kind::Subtract,
                _ => Kind::Add,
            };
            lanes.push(Lane {
                number: number as u64,
                kind,
                left: self.resolve(word, fields.left)?,
                right: self.resolve(word, if unary { fields.left } else { fields.right })?,
                result: self.resolve(word, fields.result)?,
            });
        }
        Ok(lanes)
    }

    fn resolve(&self, word: u64, (address, stride): OperandFields) -> Result<usize, Fault> {
        if stride.is_set(word) && self.pointer.is_none() {
            return fault("early read", self.cycle, "the pointer register is not loaded");
        }
        Ok(address.wrap(address.of(word) + stride.of(word) * self.pointer.unwrap_or(0)))
    }

    /// A product's quotient goes to its result's place while the operands are still being read.
    fn check_results(&self, lanes: &[Lane]) -> Result<(), Fault> {
        for (at, &Lane { kind, result, .. }) in lanes.iter().enumerate() {
            if lanes[..at].iter().any(|other| other.result == result) {
                let detail = format!("two lanes write register {result}");
                return fault("port clash", self.cycle, detail);
            }
            let is_read = lanes.iter().any(|other| [other.left, other.right].contains(&result));
            if kind == Kind::Multiply && is_read {
                let detail =
                    format!("a product writes register {result}, which its batch still reads");
                return fault("overwritten operand", self.cycle, detail);
            }
        }
        Ok(())
    }

    fn operate(&mut self, lanes: &[Lane], first_write: u64) -> Result<(), Fault> {
        let mut results = Vec::with_capacity(lanes.len());
        for lane in lanes {
            let cycle = self.cycle + lane.number;
            let left = self.builder.read(cycle, lane.left)?;
            let right = self.builder.read(cycle, lane.right)?;
            results.push(self.builder.operate(cycle, lane.kind, &left, &right));
            self.builder.discard(left);
            self.builder.discard(right);
        }
        for (lane, result) in lanes.iter().zip(results) {
            self.builder.write(first_write + lane.number, lane.result, result)?;
        }
        Ok(())
    }
}
