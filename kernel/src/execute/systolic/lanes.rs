//! Any unit but an adder. Operations start on its lanes in turn, and are collected in that order.

use std::collections::VecDeque;

use super::register_file::{RegisterFile, Way};
use crate::execute::fault::{Fault, fault};
use crate::execute::montgomery::INVERT;
use crate::execute::plan::{Builder, Kind, Operand, Pending, Test};
use crate::execute::tables::tables;
use crate::execute::word::Field;

tables! {
    /// The machine's `units/unit.py` describes the timing.
    pub struct Unit {
        name: String,
        field: Field,
        /// By their codes, from 1 up.
        opcodes: Vec<Opcode>,
        operands: Vec<Way>,
        /// The cycle of a routine that the lanes' phases count from.
        first_start: u64,
        lanes: usize,
        phases: u64,
        interval: u64,
        latency: u64,
        overwrite_delay: u64,
        /// From a start to the earliest last cycle of its routine.
        hold: u64,
    }

    /// A place counts through the operands, and then through the steps.
    struct Opcode {
        /// Each is the number of a basic operation, and the places of its two sides.
        steps: Vec<(usize, usize, usize)>,
        results: Vec<usize>,
    }
}

/// The basic operations, by their numbers from 1 up.
const KINDS: [Kind; 6] = [
    Kind::Add,
    Kind::Subtract,
    Kind::Multiply,
    INVERT,
    Kind::Keep(Test::Zero),
    Kind::Keep(Test::Odd),
];

/// One unit in one call of a routine.
pub struct RunningLanes<'a> {
    unit: &'a Unit,
    /// Of every operation so far.
    starts: Vec<u64>,
    /// For each of the unit's results, those that are not yet written.
    waiting: Vec<VecDeque<Pending>>,
    /// The steps of the operation that is being started, which its later steps may read.
    steps: Vec<Operand>,
}

impl<'a> RunningLanes<'a> {
    /// With every lane free.
    pub fn new(unit: &'a Unit) -> Self {
        let waiting = unit.opcodes[0].results.iter().map(|_| VecDeque::new()).collect();
        Self { unit, starts: Vec::new(), waiting, steps: Vec::new() }
    }

    /// Starts the operation that the word asks for, if any.
    pub fn act(
        &mut self,
        word: u128,
        cycle: u64,
        file: &RegisterFile,
        builder: &mut Builder,
    ) -> Result<(), Fault> {
        let (unit, turn) = (self.unit, self.starts.len());
        if !unit.field.is_set(word) {
            return Ok(());
        }
        let code = unit.field.of(word);
        let Some(opcode) = unit.opcodes.get(code - 1) else {
            return fault("bad instruction", cycle, format!("no {} code is {code}", unit.name));
        };
        self.evaluate(opcode, cycle, file, builder)?;
        if cycle % unit.phases != (unit.first_start + (turn % unit.lanes) as u64) % unit.phases {
            return self.fault("wrong parity", cycle, turn, "cannot start in this cycle");
        }
        if turn >= unit.lanes && cycle < self.starts[turn - unit.lanes] + unit.interval {
            return self.fault("busy unit", cycle, turn, "cannot start again yet");
        }
        self.starts.push(cycle);
        Ok(())
    }

    /// Each step is reduced as it would be in an operation of its own.
    fn evaluate(
        &mut self,
        opcode: &Opcode,
        cycle: u64,
        file: &RegisterFile,
        builder: &mut Builder,
    ) -> Result<(), Fault> {
        let ways = &self.unit.operands;
        for (step, &(kind, left, right)) in opcode.steps.iter().enumerate() {
            let side = |place: usize| match ways.get(place) {
                Some(&way) => file.operand(cycle, way),
                None => Ok(&self.steps[place - ways.len()]),
            };
            let value = builder.operate(cycle, KINDS[kind - 1], side(left)?, side(right)?);
            self.steps.push(builder.forward(&value));
            match opcode.results.iter().position(|&place| place == ways.len() + step) {
                Some(result) => self.waiting[result].push_back(value),
                None => builder.abandon(value),
            }
        }
        self.steps.drain(..).for_each(|step| builder.discard(step));
        Ok(())
    }

    /// That result of the next operation, if it is finished and not yet overwritten.
    pub fn collect(&mut self, cycle: u64, result: usize) -> Result<Pending, Fault> {
        let (unit, turn) = (self.unit, self.starts.len() - self.waiting[result].len());
        let finished = |_: &mut Pending| cycle >= self.starts[turn] + unit.latency;
        let Some(value) = self.waiting[result].pop_front_if(finished) else {
            return self.fault("early read", cycle, turn, "has no result ready");
        };
        let next = self.starts.get(turn + unit.lanes);
        if next.is_some_and(|start| cycle >= start + unit.overwrite_delay) {
            return self.fault("expired result", cycle, turn, "has overwritten it");
        }
        Ok(value)
    }

    /// Whether a result is unwritten, or a lane would not be free for a routine after this cycle.
    pub fn is_busy(&self, cycle: u64) -> bool {
        self.waiting.iter().any(|results| !results.is_empty())
            || self.starts.last().is_some_and(|start| cycle < start + self.unit.hold)
    }

    fn fault<T>(
        &self,
        kind: &'static str,
        cycle: u64,
        turn: usize,
        what: &str,
    ) -> Result<T, Fault> {
        let Unit { name, lanes, .. } = self.unit;
        fault(kind, cycle, format!("lane {} of the {name} {what}", turn % lanes))
    }
}
