//! Decodes and checks a routine of a machine that does one field operation at a time.

use std::collections::HashMap;

use super::fault::{Fault, fault};
use super::montgomery;
use super::plan::{Builder, Kind, Plan, Test};
use super::sequencer::{Model, Selector};
use super::tables::tables;
use super::word::Field;

tables! {
    pub struct Machine {
        modulus: Vec<u8>,
        montgomery_bits: usize,
        registers: usize,
        scratch_base: usize,
        /// Operands from this value up name a pointer.
        pointer: usize,
        fields: Fields,
        codes: Codes,
        costs: Costs,
    }

    struct Fields {
        op: Field,
        target: Field,
        left: Field,
        right: Field,
    }

    struct Codes {
        r#return: usize,
        add: usize,
        subtract: usize,
        multiply: usize,
        square: usize,
        copy: usize,
        if_zero: usize,
        if_odd: usize,
        by_key: usize,
        by_index: usize,
        option: usize,
    }

    struct Costs {
        add: u64,
        subtract: u64,
        multiply: u64,
        square: u64,
        copy: u64,
        if_zero: u64,
        if_odd: u64,
        select: u64,
        leave: u64,
    }
}

/// The decoder and the arithmetic, from the tables that the machine's `native.py` passes in.
pub fn model(machine: Machine, program: Vec<u64>) -> Result<Model, &'static str> {
    let arithmetic = montgomery::arithmetic(&machine.modulus, machine.montgomery_bits)?;
    let registers = machine.registers;
    let decode = Box::new(move |entry, selector| machine.decode(&program, entry, selector));
    Ok(Model { registers, decode, arithmetic })
}

impl Machine {
    fn decode(&self, program: &[u64], entry: usize, selector: Selector) -> Result<Plan, Fault> {
        let Machine { fields, codes, costs, .. } = self;
        let mut routine = Routine {
            machine: self,
            builder: Builder::new(self.registers, self.scratch_base),
            pointers: HashMap::new(),
            cycle: 0,
        };
        let mut words = program.iter().copied().skip(entry).peekable();
        while let Some(word) = words.next() {
            let op = fields.op.of(word);
            if op == codes.r#return {
                return Ok(routine.builder.finish(routine.cycle + costs.leave));
            } else if op == codes.by_key || op == codes.by_index {
                let is_option = |next: &u64| fields.op.of(*next) == codes.option;
                let options: Vec<u64> = std::iter::from_fn(|| words.next_if(is_option)).collect();
                routine.select(word, &options, selector)?;
            } else {
                routine.operate(word)?;
            }
        }
        fault("bad address", routine.cycle, "the routine runs past the program ROM")
    }
}

struct Routine<'a> {
    machine: &'a Machine,
    builder: Builder,
    pointers: HashMap<usize, usize>,
    cycle: u64,
}

impl Routine<'_> {
    fn select(&mut self, word: u64, options: &[u64], selector: Selector) -> Result<(), Fault> {
        let Machine { fields, codes, costs, .. } = self.machine;
        let is_by_key = fields.op.of(word) == codes.by_key;
        let picked = if is_by_key { selector.key_digit } else { selector.slot };
        let Some(&option) = options.get(picked) else {
            return fault("bad address", self.cycle, format!("there is no option {picked}"));
        };
        self.pointers.insert(fields.target.of(word), fields.left.of(option));
        self.cycle += costs.select;
        Ok(())
    }

    /// An operation reads in its first cycle and writes in its last.
    fn operate(&mut self, word: u64) -> Result<(), Fault> {
        let Machine { fields, codes, costs, .. } = self.machine;
        let cycle = self.cycle;
        let (kind, second, cycles) = match fields.op.of(word) {
            op if op == codes.add => (Kind::Add, fields.right, costs.add),
            op if op == codes.subtract => (Kind::Subtract, fields.right, costs.subtract),
            op if op == codes.multiply => (Kind::Multiply, fields.right, costs.multiply),
            op if op == codes.square => (Kind::Multiply, fields.left, costs.square),
            op if op == codes.copy => (montgomery::COPY, fields.left, costs.copy),
            op if op == codes.if_zero => (Kind::Keep(Test::Zero), fields.right, costs.if_zero),
            op if op == codes.if_odd => (Kind::Keep(Test::Odd), fields.right, costs.if_odd),
            op => {
                return fault("bad instruction", cycle, format!("no operation has the code {op}"));
            }
        };
        let left = self.builder.read(cycle, self.register(fields.left.of(word))?)?;
        let right = self.builder.read(cycle, self.register(second.of(word))?)?;
        let result = self.builder.operate(cycle, kind, &left, &right);
        self.builder.discard(left);
        self.builder.discard(right);
        self.builder.write(cycle + cycles - 1, self.register(fields.target.of(word))?, result)?;
        self.cycle += cycles;
        Ok(())
    }

    fn register(&self, operand: usize) -> Result<usize, Fault> {
        let Some(pointer) = operand.checked_sub(self.machine.pointer) else {
            return Ok(operand);
        };
        match self.pointers.get(&operand) {
            Some(&register) => Ok(register),
            None => fault("bad address", self.cycle, format!("pointer {pointer} is not set")),
        }
    }
}
