//! Decodes and checks a routine of the FourQ core.

mod mersenne;
mod paths;

use std::collections::VecDeque;

use super::fault::{Fault, fault};
use super::plan::{Builder, Kind, Plan};
use super::sequencer::{Model, Selector};
use super::tables::tables;
use super::word::Field;
use paths::{Adder, FirstPass, Multiplier, Operands, PartialProduct};

tables! {
    pub struct Machine {
        registers: usize,
        scratch_base: usize,
        /// For each key digit, the registers that the lowest addresses stand for.
        recoding: Vec<Vec<usize>>,
        read_cycles: u64,
        partial_products: Vec<PartialProduct>,
        fields: Fields,
        codes: Codes,
    }

    struct Fields {
        address_a: Field,
        address_b: Field,
        read: Field,
        write: Field,
        adder_load: Field,
        adder: Field,
        multiplier: Field,
    }

    /// The values of the adder's and the multiplier's fields. 0 is idle in both.
    struct Codes {
        add: usize,
        subtract: usize,
        add_to_result: usize,
        subtract_from_result: usize,
        fold: usize,
        reduce: usize,
        load: usize,
        r#return: usize,
    }
}

/// The decoder and the arithmetic, from the tables that the machine's `native.py` passes in.
pub fn model(machine: Machine, program: Vec<u64>) -> Result<Model, &'static str> {
    let (registers, arithmetic) = (machine.registers, Box::new(mersenne::Values::default()));
    let decode = Box::new(move |entry, selector| machine.decode(&program, entry, selector));
    Ok(Model { registers, decode, arithmetic })
}

impl Machine {
    fn decode(&self, program: &[u64], entry: usize, selector: Selector) -> Result<Plan, Fault> {
        let Some(recoded) = self.recoding.get(selector.key_digit) else {
            return fault("bad address", 0, "the digit picks no registers");
        };
        let mut routine = Routine {
            machine: self,
            recoded,
            builder: Builder::new(self.registers, self.scratch_base),
            cycle: 0,
            reads: VecDeque::new(),
            adder: Adder::default(),
            multiplier: Multiplier::new(&self.partial_products),
        };
        for &word in program.iter().skip(entry) {
            if routine.act(word)? {
                return Ok(routine.builder.finish(routine.cycle + 1));
            }
            routine.cycle += 1;
        }
        fault("bad address", routine.cycle, "the routine runs past the program ROM")
    }
}

struct Routine<'a> {
    machine: &'a Machine,
    recoded: &'a [usize],
    builder: Builder,
    cycle: u64,
    /// Reads under way, each with the cycle in which it arrives.
    reads: VecDeque<(u64, Operands)>,
    adder: Adder,
    multiplier: Multiplier<'a>,
}

impl Routine<'_> {
    /// Carries out one word, and tells whether it ends the routine.
    fn act(&mut self, word: u64) -> Result<bool, Fault> {
        let (fields, codes, cycle) = (&self.machine.fields, &self.machine.codes, self.cycle);
        self.access(word)?;
        let arrived = self.reads.pop_front_if(|read| read.0 == cycle).map(|read| read.1);
        let sample = || match &arrived {
            Some(operands) => Ok(operands.clone()),
            None => fault("early read", cycle, "the RAM has no operands ready"),
        };
        self.add(fields.adder.of(word))?;
        if fields.adder_load.is_set(word) {
            self.adder.load(cycle, sample()?)?;
        }
        match fields.multiplier.of(word) {
            0 => {}
            code if code == codes.load => self.multiplier.load(cycle, sample()?)?,
            code if code == codes.r#return => return self.check_drained().map(|()| true),
            code => self.multiplier.start(cycle, code, &mut self.builder)?,
        }
        Ok(false)
    }

    fn access(&mut self, word: u64) -> Result<(), Fault> {
        let (fields, cycle) = (&self.machine.fields, self.cycle);
        let [a, b] = [fields.address_a, fields.address_b].map(|field| {
            let address = field.of(word);
            self.recoded.get(address).copied().unwrap_or(address)
        });
        match (fields.read.is_set(word), fields.write.is_set(word)) {
            (true, true) => {
                fault("port clash", cycle, "a read needs both ports, and one is writing")
            }
            (true, false) => {
                let pair = (self.builder.read(cycle, a)?, self.builder.read(cycle, b)?);
                self.reads.push_back((cycle + self.machine.read_cycles, Operands::new(pair)));
                Ok(())
            }
            (false, true) => self.builder.write(cycle, a, self.adder.collect(cycle)?),
            (false, false) => Ok(()),
        }
    }

    fn add(&mut self, code: usize) -> Result<(), Fault> {
        let (codes, cycle) = (&self.machine.codes, self.cycle);
        let pass = match code {
            0 => return Ok(()),
            _ if code == codes.reduce => return self.adder.reduce(cycle),
            _ if code == codes.add => FirstPass::Inputs(Kind::Add),
            _ if code == codes.subtract => FirstPass::Inputs(Kind::Subtract),
            _ if code == codes.add_to_result => FirstPass::Result(Kind::Add),
            _ if code == codes.subtract_from_result => FirstPass::Result(Kind::Subtract),
            _ if code == codes.fold => FirstPass::Fold,
            _ => return fault("bad instruction", cycle, format!("no adder code is {code}")),
        };
        self.adder.start(cycle, pass, &mut self.multiplier, &mut self.builder)
    }

    fn check_drained(&self) -> Result<(), Fault> {
        if !(self.reads.is_empty() && self.adder.is_idle() && self.multiplier.is_idle()) {
            return fault("unfinished work", self.cycle, "the routine ends while a unit is busy");
        }
        Ok(())
    }
}
