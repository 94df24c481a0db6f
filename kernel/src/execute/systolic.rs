//! Decodes and checks a routine of the systolic core.

use std::collections::VecDeque;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use super::fault::{Fault, fault};
use super::montgomery;
use super::plan::{Builder, Kind, Operand, Pending, Plan};
use super::sequencer::{Decoder, Model, Selector};
use super::word::Field;

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Machine {
    modulus: Vec<u8>,
    montgomery_bits: usize,
    registers: usize,
    scratch_base: usize,
    swapped_registers: usize,
    slot_registers: usize,
    read_cycles: u64,
    adder_stages: u64,
    lanes: usize,
    multiply_latency: u64,
    interleave: u64,
    overwrite_delay: u64,
    fields: Fields,
    codes: Codes,
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Fields {
    address_a: Field,
    address_b: Field,
    write_a: Field,
    write_b: Field,
    read: Field,
    adder: Field,
    multiplier: Field,
    indexed: Field,
    stall: Field,
}

/// The values of the adder's and the multiplier's fields. 0 is idle in both.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Codes {
    add: usize,
    subtract: usize,
    reduce_sum: usize,
    reduce_difference: usize,
    start: usize,
    reset: usize,
}

pub fn model(machine: &Bound<'_, PyAny>, program: Vec<u64>) -> PyResult<Model> {
    let machine: Machine = machine.extract()?;
    let arithmetic = montgomery::arithmetic(&machine.modulus, machine.montgomery_bits)
        .map_err(PyValueError::new_err)?;
    let registers = machine.registers;
    Ok(Model { registers, decoder: Box::new(Systolic { machine, program }), arithmetic })
}

struct Systolic {
    machine: Machine,
    program: Vec<u64>,
}

impl Decoder for Systolic {
    fn decode(&self, entry: usize, selector: Selector) -> Result<Plan, Fault> {
        let (machine, stall) = (&self.machine, self.machine.fields.stall);
        let mut routine = Routine {
            machine,
            selector,
            builder: Builder::new(machine.registers, machine.scratch_base),
            cycle: 0,
            operands: VecDeque::new(),
            adder: VecDeque::new(),
            starts: Vec::new(),
            products: VecDeque::new(),
        };
        for &word in self.program.iter().skip(entry) {
            if stall.is_set(word) {
                let count = Field(0, stall.0).of(word) as u64;
                if count == 0 {
                    return fault("bad instruction", routine.cycle, "a stall of no cycles");
                }
                routine.cycle += count;
            } else if routine.act(word)? {
                return Ok(routine.builder.finish(routine.cycle + 1));
            } else {
                routine.cycle += 1;
            }
        }
        fault("bad address", routine.cycle, "the routine runs past the program ROM")
    }
}

/// What leaves the adder's pipeline in cycle `due`.
struct Pass {
    due: u64,
    kind: Kind,
    reduced: bool,
    result: Pending,
}

struct Routine<'a> {
    machine: &'a Machine,
    selector: Selector,
    builder: Builder,
    cycle: u64,
    /// Reads under way: (the cycle in which they arrive, port A, port B).
    operands: VecDeque<(u64, Operand, Operand)>,
    adder: VecDeque<Pass>,
    /// The start of every product so far.
    starts: Vec<u64>,
    /// The products that are not yet written.
    products: VecDeque<Pending>,
}

impl Routine<'_> {
    /// Carries out one word, and tells whether it ends the routine.
    fn act(&mut self, word: u64) -> Result<bool, Fault> {
        let (fields, codes, cycle) = (&self.machine.fields, &self.machine.codes, self.cycle);
        let (a, b) = self.addresses(word);
        let (write_a, write_b) = (fields.write_a.is_set(word), fields.write_b.is_set(word));
        if fields.read.is_set(word) {
            if write_a || write_b {
                return fault("port clash", cycle, "a read needs both ports, and one is writing");
            }
            let (left, right) = (self.builder.read(cycle, a)?, self.builder.read(cycle, b)?);
            self.operands.push_back((cycle + self.machine.read_cycles, left, right));
        }
        if write_a && write_b && a == b {
            return fault("port clash", cycle, format!("both ports write register {a}"));
        }
        while let Some(stale) = self.operands.pop_front_if(|read| read.0 < cycle) {
            self.builder.discard(stale.1);
            self.builder.discard(stale.2);
        }
        while self.adder.pop_front_if(|pass| pass.due < cycle).is_some() {}
        if write_a {
            let Some(pass) = self.adder.pop_front_if(|pass| pass.due == cycle && pass.reduced)
            else {
                return fault("early read", cycle, "the adder has no reduced result to write");
            };
            self.builder.write(cycle, a, pass.result)?;
        }
        if write_b {
            let product = self.take_product()?;
            self.builder.write(cycle, b, product)?;
        }
        match fields.adder.of(word) {
            0 => {}
            code if code == codes.add => self.first_pass(Kind::Add)?,
            code if code == codes.subtract => self.first_pass(Kind::Subtract)?,
            code if code == codes.reduce_sum => self.second_pass(Kind::Add)?,
            code if code == codes.reduce_difference => self.second_pass(Kind::Subtract)?,
            code => return fault("bad instruction", cycle, format!("no adder code is {code}")),
        }
        match fields.multiplier.of(word) {
            0 => Ok(false),
            code if code == codes.start => self.start_product().map(|()| false),
            code if code == codes.reset => self.check_drained().map(|()| true),
            code => fault("bad instruction", cycle, format!("no multiplier code is {code}")),
        }
    }

    fn addresses(&self, word: u64) -> (usize, usize) {
        let machine = self.machine;
        let (a, b) = (machine.fields.address_a.of(word), machine.fields.address_b.of(word));
        match self.selector {
            Selector::Index(slot) => {
                (a + machine.fields.indexed.of(word) * slot * machine.slot_registers, b)
            }
            Selector::KeyDigit(bit) => {
                let swap = |at| if at < machine.swapped_registers { at ^ bit } else { at };
                (swap(a), swap(b))
            }
        }
    }

    fn operate(&mut self, kind: Kind) -> Result<Pending, Fault> {
        match self.operands.front() {
            Some((due, left, right)) if *due == self.cycle => {
                Ok(self.builder.operate(self.cycle, kind, left, right))
            }
            _ => fault("early read", self.cycle, "the register file has no operands ready"),
        }
    }

    fn first_pass(&mut self, kind: Kind) -> Result<(), Fault> {
        let (due, result) = (self.cycle + self.machine.adder_stages, self.operate(kind)?);
        self.adder.push_back(Pass { due, kind, reduced: false, result });
        Ok(())
    }

    fn second_pass(&mut self, kind: Kind) -> Result<(), Fault> {
        let cycle = self.cycle;
        let matches = |pass: &mut Pass| pass.due == cycle && pass.kind == kind && !pass.reduced;
        let Some(pass) = self.adder.pop_front_if(matches) else {
            return fault("early read", cycle, "the adder has no such result to reduce");
        };
        self.adder.push_back(Pass {
            due: cycle + self.machine.adder_stages,
            reduced: true,
            ..pass
        });
        Ok(())
    }

    fn start_product(&mut self) -> Result<(), Fault> {
        let (machine, cycle, turn) = (self.machine, self.cycle, self.starts.len());
        let lane = turn % machine.lanes;
        let product = self.operate(Kind::Multiply)?;
        if cycle % 2 != lane as u64 % 2 {
            return fault("wrong parity", cycle, format!("lane {lane} cannot start in this cycle"));
        }
        if turn >= machine.lanes && cycle < self.starts[turn - machine.lanes] + machine.interleave {
            return fault("busy unit", cycle, format!("lane {lane} is still taking operands"));
        }
        self.starts.push(cycle);
        self.products.push_back(product);
        Ok(())
    }

    fn take_product(&mut self) -> Result<Pending, Fault> {
        let (machine, cycle) = (self.machine, self.cycle);
        let turn = self.starts.len() - self.products.len();
        let lane = turn % machine.lanes;
        let finished = |_: &mut Pending| cycle >= self.starts[turn] + machine.multiply_latency;
        let Some(product) = self.products.pop_front_if(finished) else {
            return fault("early read", cycle, format!("lane {lane} has no product ready"));
        };
        let next = self.starts.get(turn + machine.lanes);
        if next.is_some_and(|start| cycle >= start + machine.overwrite_delay) {
            return fault("expired result", cycle, format!("lane {lane} has overwritten it"));
        }
        Ok(product)
    }

    fn check_drained(&self) -> Result<(), Fault> {
        let reading = self.operands.iter().any(|read| read.0 > self.cycle);
        let adding = self.adder.iter().any(|pass| pass.due > self.cycle);
        if reading || adding || !self.products.is_empty() {
            return fault("unfinished work", self.cycle, "the routine ends while a unit is busy");
        }
        Ok(())
    }
}
