//! Decodes and checks a routine of the systolic core.

mod register_file;

use std::collections::VecDeque;

use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;

use super::fault::{Fault, fault};
use super::montgomery;
use super::plan::{Builder, Kind, Pending, Plan, Test};
use super::sequencer::{Decoder, Model, Selector};
use super::tables::tables;
use super::word::Field;
use register_file::{RegisterFile, Shape};

tables! {
    struct Machine {
        modulus: Vec<u8>,
        montgomery_bits: usize,
        scratch_base: usize,
        file: Shape,
        adder_stages: u64,
        adders: Vec<AdderUnit>,
        multiplier: Multiplier,
        invert_latency: u64,
        fields: Fields,
        codes: Codes,
    }

    struct AdderUnit {
        op: Field,
        /// Turns an addition into a test. It has no bits on a core without testers.
        test: Field,
        bus: usize,
        /// Whether a second adder makes the reduction, unasked.
        is_pair: bool,
    }

    struct Multiplier {
        /// The inverter takes its operand there too.
        bus: usize,
        /// The cycle of a routine that the lanes' phases count from.
        first_start: u64,
        lanes: usize,
        phases: u64,
        interleave: u64,
        latency: u64,
        overwrite_delay: u64,
        /// From a product's start to the earliest last cycle of its routine.
        hold: u64,
    }

    /// The fields that belong to no port and no adder. One of a unit that is not built has no bits.
    struct Fields {
        multiplier: Field,
        invert: Field,
        stall: Field,
    }

    /// The values of the adder's, the tester's and the multiplier's fields. 0 is idle in all.
    struct Codes {
        add: usize,
        subtract: usize,
        reduce_sum: usize,
        reduce_difference: usize,
        if_zero: usize,
        if_odd: usize,
        start: usize,
        reset: usize,
    }
}

/// The decoder and the arithmetic, from the tables that the machine's `native.py` passes in.
pub fn model(machine: &Bound<'_, PyAny>, program: Vec<u128>) -> PyResult<Model> {
    let machine: Machine = machine.extract()?;
    let arithmetic = montgomery::arithmetic(&machine.modulus, machine.montgomery_bits)
        .map_err(PyValueError::new_err)?;
    let registers = machine.file.registers;
    Ok(Model { registers, decoder: Box::new(Systolic { machine, program }), arithmetic })
}

struct Systolic {
    machine: Machine,
    program: Vec<u128>,
}

impl Decoder for Systolic {
    fn decode(&self, entry: usize, selector: Selector) -> Result<Plan, Fault> {
        let (machine, stall) = (&self.machine, self.machine.fields.stall);
        let stall_count = stall.below();
        let mut routine = Routine {
            machine,
            builder: Builder::new(machine.file.registers, machine.scratch_base),
            cycle: 0,
            file: RegisterFile::new(&machine.file, selector),
            adders: machine.adders.iter().map(|_| VecDeque::new()).collect(),
            starts: Vec::new(),
            products: VecDeque::new(),
            inversion: None,
            inversions: 0,
        };
        for &word in self.program.iter().skip(entry) {
            if stall.is_set(word) {
                let count = stall_count.of(word) as u64;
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
    builder: Builder,
    cycle: u64,
    file: RegisterFile<'a>,
    /// For each adder unit, the passes that are under way, after any that nothing took in time.
    adders: Vec<VecDeque<Pass>>,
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
    fn act(&mut self, word: u128) -> Result<bool, Fault> {
        let (fields, codes, cycle) = (&self.machine.fields, &self.machine.codes, self.cycle);
        let inverter_was_busy = self.inversion.is_some();
        self.access(word)?;
        for (unit, adder) in self.machine.adders.iter().enumerate() {
            let alone = !adder.is_pair;
            if !adder.op.is_set(word) && !adder.test.is_set(word) {
                continue;
            }
            let (op, test) = (adder.op.of(word), adder.test.of(word));
            let sum = match test {
                0 => Kind::Add,
                _ if op == codes.add && test == codes.if_zero => Kind::Keep(Test::Zero),
                _ if op == codes.add && test == codes.if_odd => Kind::Keep(Test::Odd),
                _ => return fault("bad instruction", cycle, format!("test {test} cannot start")),
            };
            match op {
                code if code == codes.add => self.first_pass(unit, sum)?,
                code if code == codes.subtract => self.first_pass(unit, Kind::Subtract)?,
                code if code == codes.reduce_sum && alone => self.second_pass(unit, Kind::Add)?,
                code if code == codes.reduce_difference && alone => {
                    self.second_pass(unit, Kind::Subtract)?;
                }
                code => return fault("bad instruction", cycle, format!("no adder code is {code}")),
            }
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
    fn access(&mut self, word: u128) -> Result<(), Fault> {
        let (ports, cycle) = (&self.machine.file.write_ports, self.cycle);
        self.file.settle(&mut self.builder, cycle)?;
        if !self.file.decode(word) {
            return Ok(());
        }
        for &(port, _) in self.file.writes() {
            let source = ports[port].source.of(word);
            if source >= ports[port].sources {
                return fault("bad instruction", cycle, format!("no source code is {source}"));
            }
        }
        self.file.check(cycle)?;
        self.file.start_reads(&mut self.builder, cycle)?;
        for at in 0..self.file.writes().len() {
            let (port, register) = self.file.writes()[at];
            let result = match ports[port].source.of(word).checked_sub(ports[port].sums) {
                None => self.take_sum(port)?,
                Some(0) => self.take_product()?,
                Some(_) => self.take_inverse()?,
            };
            self.builder.write(cycle, register, result)?;
        }
        Ok(())
    }

    fn operate(&mut self, bus: usize, kind: Kind) -> Result<Pending, Fault> {
        self.file.operate(&mut self.builder, self.cycle, bus, kind)
    }

    fn first_pass(&mut self, unit: usize, kind: Kind) -> Result<(), Fault> {
        let adder = &self.machine.adders[unit];
        let result = self.operate(adder.bus, kind)?;
        let passes = if adder.is_pair { 2 } else { 1 };
        let due = self.cycle + passes * self.machine.adder_stages;
        // A test goes through the adder as the sum of 0 and its right operand.
        let kind = if matches!(kind, Kind::Keep(_)) { Kind::Add } else { kind };
        self.adders[unit].push_back(Pass { due, kind, reduced: adder.is_pair, result });
        Ok(())
    }

    fn second_pass(&mut self, unit: usize, kind: Kind) -> Result<(), Fault> {
        let cycle = self.cycle;
        let Some(pass) = self.take_pass(unit, |pass| pass.kind == kind && !pass.reduced) else {
            return fault("early read", cycle, "the adder has no such result to reduce");
        };
        let due = cycle + self.machine.adder_stages;
        self.adders[unit].push_back(Pass { due, reduced: true, ..pass });
        Ok(())
    }

    fn take_sum(&mut self, unit: usize) -> Result<Pending, Fault> {
        match self.take_pass(unit, |pass| pass.reduced) {
            Some(pass) => Ok(pass.result),
            None => fault("early read", self.cycle, "the adder has no reduced result to write"),
        }
    }

    /// What leaves this unit in this cycle, if it is wanted. What left before is lost.
    fn take_pass(&mut self, unit: usize, is_wanted: impl Fn(&Pass) -> bool) -> Option<Pass> {
        let (passes, cycle) = (&mut self.adders[unit], self.cycle);
        while passes.pop_front_if(|pass| pass.due < cycle).is_some() {}
        passes.pop_front_if(|pass| pass.due == cycle && is_wanted(pass))
    }

    fn start_product(&mut self) -> Result<(), Fault> {
        let (unit, cycle, turn) = (&self.machine.multiplier, self.cycle, self.starts.len());
        let lane = turn % unit.lanes;
        let product = self.operate(unit.bus, Kind::Multiply)?;
        if cycle % unit.phases != (unit.first_start + lane as u64) % unit.phases {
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
        let inverse = self.operate(self.machine.multiplier.bus, montgomery::INVERT)?;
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
        let reading = self.file.is_reading(self.cycle);
        let adding = self.adders.iter().flatten().any(|pass| pass.due > self.cycle);
        let hold = self.machine.multiplier.hold;
        let holding = self.starts.last().is_some_and(|start| self.cycle < start + hold);
        if reading || adding || holding || !self.products.is_empty() || self.inversion.is_some() {
            return fault("unfinished work", self.cycle, "the routine ends while a unit is busy");
        }
        Ok(())
    }
}
