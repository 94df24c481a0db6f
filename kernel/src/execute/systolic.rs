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
    /// With two, the second reduces unasked, and the register file has six ports.
    adders: u8,
    multiplier: Multiplier,
    invert_latency: u64,
    fields: Fields,
    codes: Codes,
}

#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Multiplier {
    lanes: usize,
    phases: u64,
    interleave: u64,
    latency: u64,
    overwrite_delay: u64,
    /// From a product's start to the earliest last cycle of its routine.
    hold: u64,
}

/// Some fields share their bits, and those of a unit that is not built have none.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
struct Fields {
    address_a: Field,
    address_b: Field,
    address_c: Field,
    address_d: Field,
    address_sum: Field,
    address_product: Field,
    indexed: Field,
    indexed_c: Field,
    indexed_sum: Field,
    read: Field,
    read_factors: Field,
    write_a: Field,
    write_b: Field,
    adder: Field,
    multiplier: Field,
    invert: Field,
    from_inverter: Field,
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

/// The decoder and the arithmetic, from the tables that the machine's `native.py` passes in.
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
            buses: Default::default(),
            adder: VecDeque::new(),
            starts: Vec::new(),
            products: VecDeque::new(),
            inversion: None,
            inversions: 0,
        };
        for &word in self.program.iter().skip(entry) {
            if stall.is_set(word) {
                let count = Field(0, stall.0).of(word) as u64;
                if count == 0 {
                    return fault("bad instruction", routine.cycle, "a stall of no cycles");
                }
                routine.cycle += count;
            } else if routine.act(word)? {
                let plan = routine.builder.finish(routine.cycle + 1);
                return Ok(Plan { additions: plan.additions - routine.inversions, ..plan });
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
    /// Reads under way: (the cycle in which they arrive, left, right). The second bus is the
    /// multiplier's, if it has read ports of its own.
    buses: [VecDeque<(u64, Operand, Operand)>; 2],
    adder: VecDeque<Pass>,
    /// The start of every product so far.
    starts: Vec<u64>,
    /// The products that are not yet written.
    products: VecDeque<Pending>,
    /// The inverter's start, and its result until that is written.
    inversion: Option<(u64, Pending)>,
    inversions: u64,
}

impl Routine<'_> {
    /// Carries out one word, and tells whether it ends the routine.
    fn act(&mut self, word: u64) -> Result<bool, Fault> {
        let (fields, codes, cycle) = (&self.machine.fields, &self.machine.codes, self.cycle);
        while self.adder.pop_front_if(|pass| pass.due < cycle).is_some() {}
        let inverter_was_busy = self.inversion.is_some();
        self.access(word)?;
        let alone = self.machine.adders == 1;
        match fields.adder.of(word) {
            0 => {}
            code if code == codes.add => self.first_pass(Kind::Add)?,
            code if code == codes.subtract => self.first_pass(Kind::Subtract)?,
            code if code == codes.reduce_sum && alone => self.second_pass(Kind::Add)?,
            code if code == codes.reduce_difference && alone => self.second_pass(Kind::Subtract)?,
            code => return fault("bad instruction", cycle, format!("no adder code is {code}")),
        }
        if fields.invert.is_set(word) {
            self.start_inversion(inverter_was_busy)?;
        }
        match fields.multiplier.of(word) {
            0 => Ok(false),
            code if code == codes.start => self.start_product().map(|()| false),
            code if code == codes.reset => self.check_drained().map(|()| true),
            code => fault("bad instruction", cycle, format!("no multiplier code is {code}")),
        }
    }

    /// The word's reads and writes.
    fn access(&mut self, word: u64) -> Result<(), Fault> {
        let (machine, fields, cycle) = (self.machine, &self.machine.fields, self.cycle);
        let selector = self.selector;
        let address = |field: Field, indexed: bool| match (field.of(word), selector) {
            (at, Selector::Index(slot)) if indexed => at + slot * machine.slot_registers,
            (at, Selector::KeyDigit(bit)) if at < machine.swapped_registers => at ^ bit,
            (at, _) => at,
        };
        let pair = |left, indexed: Field, right| {
            [address(left, indexed.is_set(word)), address(right, false)]
        };
        let reads = [
            (fields.read.is_set(word))
                .then(|| pair(fields.address_a, fields.indexed, fields.address_b)),
            (fields.read_factors.is_set(word) && machine.adders == 2)
                .then(|| pair(fields.address_c, fields.indexed_c, fields.address_d)),
        ];
        let sum = (fields.write_a.is_set(word))
            .then(|| address(fields.address_sum, fields.indexed_sum.is_set(word)));
        let product = fields.write_b.is_set(word).then(|| address(fields.address_product, false));
        self.check_ports(reads, [sum, product])?;
        for (bus, read) in self.buses.iter_mut().zip(reads) {
            if let Some([a, b]) = read {
                let (left, right) = (self.builder.read(cycle, a)?, self.builder.read(cycle, b)?);
                bus.push_back((cycle + machine.read_cycles, left, right));
            }
            while let Some(stale) = bus.pop_front_if(|read| read.0 < cycle) {
                self.builder.discard(stale.1);
                self.builder.discard(stale.2);
            }
        }
        if let Some(register) = sum {
            let Some(pass) = self.adder.pop_front_if(|pass| pass.due == cycle && pass.reduced)
            else {
                return fault("early read", cycle, "the adder has no reduced result to write");
            };
            self.builder.write(cycle, register, pass.result)?;
        }
        if let Some(register) = product {
            let inverse = fields.from_inverter.is_set(word);
            let result = if inverse { self.take_inverse()? } else { self.take_product()? };
            self.builder.write(cycle, register, result)?;
        }
        Ok(())
    }

    fn check_ports(
        &self,
        reads: [Option<[usize; 2]>; 2],
        writes: [Option<usize>; 2],
    ) -> Result<(), Fault> {
        let clash = |detail: String| fault("port clash", self.cycle, detail);
        if self.machine.adders == 1 && reads[0].is_some() && writes != [None; 2] {
            return clash("a read needs both ports, and one is writing".into());
        }
        if let Some(at) = reads.iter().flatten().flatten().find(|&&at| writes.contains(&Some(at))) {
            return clash(format!("register {at} is read and written"));
        }
        match writes {
            [Some(a), Some(b)] if a == b => clash(format!("both ports write register {a}")),
            _ => Ok(()),
        }
    }

    fn operate(&mut self, kind: Kind) -> Result<Pending, Fault> {
        let own_ports = self.machine.adders == 2 && !matches!(kind, Kind::Add | Kind::Subtract);
        match self.buses[usize::from(own_ports)].front() {
            Some((due, left, right)) if *due == self.cycle => {
                Ok(self.builder.operate(self.cycle, kind, left, right))
            }
            _ => fault("early read", self.cycle, "the register file has no operands ready"),
        }
    }

    fn first_pass(&mut self, kind: Kind) -> Result<(), Fault> {
        let (adders, result) = (self.machine.adders, self.operate(kind)?);
        let due = self.cycle + u64::from(adders) * self.machine.adder_stages;
        self.adder.push_back(Pass { due, kind, reduced: adders == 2, result });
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
        let (unit, cycle, turn) = (&self.machine.multiplier, self.cycle, self.starts.len());
        let lane = turn % unit.lanes;
        let product = self.operate(Kind::Multiply)?;
        if cycle % unit.phases != lane as u64 % unit.phases {
            return fault("wrong parity", cycle, format!("lane {lane} cannot start in this cycle"));
        }
        if turn >= unit.lanes && cycle < self.starts[turn - unit.lanes] + unit.interleave {
            return fault("busy unit", cycle, format!("lane {lane} is still taking operands"));
        }
        self.starts.push(cycle);
        self.products.push_back(product);
        Ok(())
    }

    fn take_product(&mut self) -> Result<Pending, Fault> {
        let (unit, cycle) = (&self.machine.multiplier, self.cycle);
        let turn = self.starts.len() - self.products.len();
        let lane = turn % unit.lanes;
        let finished = |_: &mut Pending| cycle >= self.starts[turn] + unit.latency;
        let Some(product) = self.products.pop_front_if(finished) else {
            return fault("early read", cycle, format!("lane {lane} has no product ready"));
        };
        let next = self.starts.get(turn + unit.lanes);
        if next.is_some_and(|start| cycle >= start + unit.overwrite_delay) {
            return fault("expired result", cycle, format!("lane {lane} has overwritten it"));
        }
        Ok(product)
    }

    fn start_inversion(&mut self, busy: bool) -> Result<(), Fault> {
        let inverse = self.operate(montgomery::INVERT)?;
        if busy {
            return fault("busy unit", self.cycle, "the inverter's last result is not written");
        }
        self.inversion = Some((self.cycle, inverse));
        self.inversions += 1;
        Ok(())
    }

    fn take_inverse(&mut self) -> Result<Pending, Fault> {
        match self.inversion.take() {
            Some((start, inverse)) if self.cycle >= start + self.machine.invert_latency => {
                Ok(inverse)
            }
            _ => fault("early read", self.cycle, "the inverter has no result ready"),
        }
    }

    fn check_drained(&self) -> Result<(), Fault> {
        let reading = self.buses.iter().flatten().any(|read| read.0 > self.cycle);
        let adding = self.adder.iter().any(|pass| pass.due > self.cycle);
        let hold = self.machine.multiplier.hold;
        let holding = self.starts.last().is_some_and(|start| self.cycle < start + hold);
        if reading || adding || holding || !self.products.is_empty() || self.inversion.is_some() {
            return fault("unfinished work", self.cycle, "the routine ends while a unit is busy");
        }
        Ok(())
    }
}
