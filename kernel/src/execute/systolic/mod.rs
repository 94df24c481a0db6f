//! Decodes and checks a routine of the systolic core.

mod adder;
mod lanes;
mod register_file;

use super::fault::{Fault, fault};
use super::montgomery;
use super::plan::{Builder, Plan};
use super::sequencer::{Model, Selector};
use super::tables::tables;
use super::word::Field;
use adder::{Adder, RunningAdder};
use lanes::{RunningLanes, Unit};
use register_file::{RegisterFile, Shape};

tables! {
    pub struct Machine {
        modulus: Vec<u8>,
        montgomery_bits: usize,
        scratch_base: usize,
        file: Shape,
        adders: Vec<Adder>,
        /// All the other units.
        units: Vec<Unit>,
        stall: Field,
        /// The field, and its code, that ends a routine.
        r#return: (Field, usize),
    }
}

/// The decoder and the arithmetic, from the tables that the machine's `native.py` passes in.
pub fn model(machine: Machine, program: Vec<u128>) -> Result<Model, &'static str> {
    let arithmetic = montgomery::arithmetic(&machine.modulus, machine.montgomery_bits)?;
    let registers = machine.file.registers;
    let decode = Box::new(move |entry, selector| machine.decode(&program, entry, selector));
    Ok(Model { registers, decode, arithmetic })
}

impl Machine {
    fn decode(&self, program: &[u128], entry: usize, selector: Selector) -> Result<Plan, Fault> {
        let (machine, stall) = (self, self.stall);
        let stall_count = stall.below();
        let mut routine = Routine {
            machine,
            builder: Builder::new(machine.file.registers, machine.scratch_base),
            cycle: 0,
            file: RegisterFile::new(&machine.file, selector),
            adders: machine.adders.iter().map(RunningAdder::new).collect(),
            units: machine.units.iter().map(RunningLanes::new).collect(),
        };
        for &word in program.iter().skip(entry) {
            if stall.is_set(word) {
                let count = stall_count.of(word) as u64;
                if count == 0 {
                    return fault("bad instruction", routine.cycle, "a stall of no cycles");
                }
                routine.cycle += count;
            } else if routine.act(word)? {
                let plan = routine.builder.finish(routine.cycle + 1);
                // The builder takes all but a product for an addition.
                let inversions = plan.operations.iter().filter(|op| op.kind == montgomery::INVERT);
                return Ok(Plan { additions: plan.additions - inversions.count() as u64, ..plan });
            } else {
                routine.cycle += 1;
            }
        }
        fault("bad address", routine.cycle, "the routine runs past the program ROM")
    }
}

struct Routine<'a> {
    machine: &'a Machine,
    builder: Builder,
    cycle: u64,
    file: RegisterFile<'a>,
    adders: Vec<RunningAdder<'a>>,
    units: Vec<RunningLanes<'a>>,
}

impl Routine<'_> {
    /// Carries out one word, and tells whether it ends the routine.
    fn act(&mut self, word: u128) -> Result<bool, Fault> {
        let (cycle, (field, code)) = (self.cycle, self.machine.r#return);
        let returns = field.of(word) == code;
        // That code is in a unit's field, but is none of its opcodes.
        let word = if returns { field.cleared(word) } else { word };
        self.access(word)?;
        for adder in &mut self.adders {
            adder.act(word, cycle, &self.file, &mut self.builder)?;
        }
        for unit in &mut self.units {
            unit.act(word, cycle, &self.file, &mut self.builder)?;
        }
        if returns && self.is_busy() {
            return fault("unfinished work", cycle, "the routine ends while a unit is busy");
        }
        Ok(returns)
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
            if source >= ports[port].sources.len() {
                return fault("bad instruction", cycle, format!("no source code is {source}"));
            }
        }
        self.file.check(cycle)?;
        self.file.start_reads(&mut self.builder, cycle)?;
        for &(port, register) in self.file.writes() {
            let (unit, result) = ports[port].sources[ports[port].source.of(word)];
            let value = match unit.checked_sub(self.adders.len()) {
                None => self.adders[unit].collect(cycle)?,
                Some(other) => self.units[other].collect(cycle, result)?,
            };
            self.builder.write(cycle, register, value)?;
        }
        Ok(())
    }

    fn is_busy(&self) -> bool {
        self.file.is_reading(self.cycle)
            || self.adders.iter().any(|adder| adder.is_busy(self.cycle))
            || self.units.iter().any(|unit| unit.is_busy(self.cycle))
    }
}
