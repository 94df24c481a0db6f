//! Any unit but an adder that reduces. Operations start on its lanes in turn, and are collected in
//! that order.

use std::collections::VecDeque;

use pyo3::prelude::*;

use super::register_file::{RegisterFile, Way};
use crate::execute::fault::{Fault, fault};
use crate::execute::montgomery::INVERT;
use crate::execute::montgomery::guarded::Exact;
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
        /// The cycle of a routine that the lanes' phases count from.
        first_start: u64,
        lanes: usize,
        phases: u64,
        /// From a start to the earliest last cycle of its routine.
        hold: u64,
    }

    /// A place counts through the operands' registers, and then through the steps.
    struct Opcode {
        operands: Vec<Way>,
        steps: Vec<Step>,
        /// The place of each register of each result.
        results: Vec<usize>,
        products: u64,
        additions: u64,
        lead: u64,
        interval: u64,
        latency: u64,
        overwrite_delay: u64,
        is_held: bool,
    }
}

/// Python gives it as (the number of its kind, left, right, offset, limit).
struct Step {
    /// That of an exact step is known only after `Unit::name_steps`.
    kind: Kind,
    exact: Option<Exact>,
    left: usize,
    right: usize,
}

impl FromPyObject<'_, '_> for Step {
    type Error = PyErr;

    fn extract(step: Borrowed<'_, '_, PyAny>) -> PyResult<Self> {
        let (number, left, right, offset, limit): (usize, usize, usize, u64, u64) =
            step.extract()?;
        let basic = |kind| Self { kind, exact: None, left, right };
        let exact = |step| Self { exact: Some(step), ..basic(Kind::Add) };
        Ok(match number {
            1 => basic(Kind::Add),
            2 => basic(Kind::Subtract),
            3 => basic(Kind::Multiply),
            4 => basic(INVERT),
            5 => basic(Kind::Keep(Test::Zero)),
            6 => basic(Kind::Keep(Test::Odd)),
            7 => exact(Exact::Sum { limit }),
            8 => exact(Exact::Difference { offset, limit }),
            9 => exact(Exact::FirstProduct),
            10 => exact(Exact::Reduce),
            11 => exact(Exact::Clear),
            _ => exact(Exact::Check { limit }),
        })
    }
}

impl Unit {
    /// Gives each exact step its kind, and lists it in `known`.
    pub fn name_steps(&mut self, known: &mut Vec<Exact>) -> Result<(), &'static str> {
        for step in self.opcodes.iter_mut().flat_map(|opcode| &mut opcode.steps) {
            if let Some(exact) = step.exact {
                step.kind = exact.kind(known)?;
            }
        }
        Ok(())
    }
}

/// One unit in one call of a routine.
pub struct RunningLanes<'a> {
    unit: &'a Unit,
    /// The registers of a word.
    parts: usize,
    /// The cycle and the opcode of every operation so far.
    starts: Vec<(u64, &'a Opcode)>,
    /// For each register of each of the unit's results, the values that are not yet written.
    waiting: Vec<VecDeque<Pending>>,
    /// The steps of the operation that is being started, which its later steps may read.
    steps: Vec<Operand>,
    /// How many it has started, in GF(p).
    pub products: u64,
    pub additions: u64,
}

impl<'a> RunningLanes<'a> {
    /// With every lane free.
    pub fn new(unit: &'a Unit, parts: usize) -> Self {
        let waiting = unit.opcodes[0].results.iter().map(|_| VecDeque::new()).collect();
        let (starts, steps, products, additions) = Default::default();
        Self { unit, parts, starts, waiting, steps, products, additions }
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
        let earlier = turn.checked_sub(unit.lanes).map(|earlier| self.starts[earlier]);
        let free = earlier.map(|(start, earlier)| start + earlier.lead + earlier.interval);
        if free.is_some_and(|free| cycle + opcode.lead < free) {
            return self.fault("busy unit", cycle, turn, "cannot start again yet");
        }
        self.starts.push((cycle, opcode));
        self.products += opcode.products;
        self.additions += opcode.additions;
        Ok(())
    }

    /// Each step is an operation of the plan.
    fn evaluate(
        &mut self,
        opcode: &Opcode,
        cycle: u64,
        file: &RegisterFile,
        builder: &mut Builder,
    ) -> Result<(), Fault> {
        let inputs = opcode.operands.len() * self.parts;
        for (place, &Step { kind, left, right, .. }) in (inputs..).zip(&opcode.steps) {
            let side = |place: usize| match place.checked_sub(inputs) {
                None => file.operand(cycle, &opcode.operands, place),
                Some(step) => Ok(&self.steps[step]),
            };
            let value = builder.operate(cycle, kind, side(left)?, side(right)?);
            self.steps.push(builder.forward(&value));
            match opcode.results.iter().position(|&result| result == place) {
                Some(result) => self.waiting[result].push_back(value),
                None => builder.abandon(value),
            }
        }
        self.steps.drain(..).for_each(|step| builder.discard(step));
        Ok(())
    }

    /// The registers of that result of the next operation, if it is finished and still there.
    pub fn collect(
        &mut self,
        cycle: u64,
        result: usize,
    ) -> Result<impl Iterator<Item = Pending>, Fault> {
        let first = result * self.parts;
        let turn = self.starts.len() - self.waiting[first].len();
        let operation = self.starts.get(turn);
        let Some(&(start, opcode)) = operation.filter(|(start, op)| cycle >= start + op.latency)
        else {
            return self.fault("early read", cycle, turn, "has no result ready");
        };
        if !opcode.is_held && cycle > start + opcode.latency + result as u64 {
            return self.fault("expired result", cycle, turn, "no longer shows it");
        }
        let next = self.starts.get(turn + self.unit.lanes);
        if next.is_some_and(|(start, next)| cycle >= start + next.overwrite_delay) {
            return self.fault("expired result", cycle, turn, "has overwritten it");
        }
        Ok(self.waiting[first..first + self.parts].iter_mut().filter_map(VecDeque::pop_front))
    }

    /// Whether a result is unwritten, or a lane would not be free for a routine after this cycle.
    pub fn is_busy(&self, cycle: u64) -> bool {
        self.waiting.iter().any(|results| !results.is_empty())
            || self.starts.last().is_some_and(|(start, _)| cycle < start + self.unit.hold)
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
