//! Decodes and checks a routine of the systolic core.

mod adder;
mod lanes;
mod register_file;

use super::fault::{Fault, fault};
use super::montgomery::{self, guarded};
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
        /// The bits of Montgomery's R, and the number of folds. One of them is 0.
        reduction: (usize, usize),
        /// A register holds any value below this multiple of p.
        register_bound: u64,
        scratch_base: usize,
        file: Shape,
        /// Those that reduce.
        adders: Vec<Adder>,
        /// All the other units.
        units: Vec<Unit>,
        stall: Field,
        /// The field, and its code, that ends a routine.
        r#return: (Field, usize),
    }
}

/// The decoder and the arithmetic, from the tables that the machine's `native.py` passes in.
pub fn model(mut machine: Machine, program: Vec<u128>) -> Result<Model, &'static str> {
    let mut exact = Vec::new();
    machine.units.iter_mut().try_for_each(|unit| unit.name_steps(&mut exact))?;
    let (modulus, bound) = (&machine.modulus, machine.register_bound);
    let arithmetic = match machine.reduction {
        // Then no value can reach 2p, and nothing needs a check.
        (bits, 0) if bound == guarded::REDUCED && exact.is_empty() => {
            montgomery::arithmetic(modulus, bits)?
        }
        reduction => guarded::arithmetic(modulus, reduction, bound, &exact)?,
    };
    let registers = machine.registers();
    let decode = Box::new(move |entry, selector| machine.decode(&program, entry, selector));
    Ok(Model { registers, decode, arithmetic })
}

impl Machine {
    fn registers(&self) -> usize {
        self.file.words * self.file.parts
    }

    fn decode(&self, program: &[u128], entry: usize, selector: Selector) -> Result<Plan, Fault> {
        let (machine, stall) = (self, self.stall);
        let stall_count = stall.below();
        let mut routine = Routine {
            machine,
            builder: Builder::new(machine.registers(), machine.scratch_base),
            cycle: 0,
            file: RegisterFile::new(&machine.file, selector),
            adders: machine.adders.iter().map(RunningAdder::new).collect(),
            units: machine
                .units
                .iter()
                .map(|unit| RunningLanes::new(unit, self.file.parts))
                .collect(),
        };
        for &word in program.iter().skip(entry) {
            if stall.is_set(word) {
                let count = stall_count.of(word) as u64;
                if count == 0 {
                    return fault("bad instruction", routine.cycle, "a stall of no cycles");
                }
                routine.cycle += count;
            } else if routine.act(word)? {
                return Ok(routine.finish());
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
        for &(port, target) in self.file.writes() {
            let (unit, result) = ports[port].sources[ports[port].source.of(word)];
            match unit.checked_sub(self.adders.len()) {
                None => self.builder.write(cycle, target, self.adders[unit].collect(cycle)?)?,
                Some(other) => {
                    let first = target * self.machine.file.parts;
                    for (register, value) in
                        (first..).zip(self.units[other].collect(cycle, result)?)
                    {
                        self.builder.write(cycle, register, value)?;
                    }
                }
            }
        }
        Ok(())
    }

    /// The plan, with the units' counts. The builder takes all but a product for an addition.
    fn finish(self) -> Plan {
        let by_adders: u64 = self.adders.iter().map(|adder| adder.additions).sum();
        Plan {
            products: self.units.iter().map(|unit| unit.products).sum(),
            additions: by_adders + self.units.iter().map(|unit| unit.additions).sum::<u64>(),
            ..self.builder.finish(self.cycle + 1)
        }
    }

    fn is_busy(&self) -> bool {
        self.file.is_reading(self.cycle)
            || self.adders.iter().any(|adder| adder.is_busy(self.cycle))
            || self.units.iter().any(|unit| unit.is_busy(self.cycle))
    }
}
