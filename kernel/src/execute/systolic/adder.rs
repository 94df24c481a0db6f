//! An adder unit. An addition makes two passes: for the sum, and for its reduction.

use std::collections::VecDeque;

use super::register_file::{RegisterFile, Way};
use crate::execute::fault::{Fault, fault};
use crate::execute::plan::{Builder, Kind, Pending, Test};
use crate::execute::tables::tables;
use crate::execute::word::Field;

tables! {
    pub struct Adder {
        pass: Field,
        /// Turns an addition into a test. It has no bits on a core without testers.
        test: Field,
        codes: Codes,
        operands: Vec<Way>,
        stages: u64,
        /// Whether a second adder makes the reduction, unasked.
        is_pair: bool,
    }

    /// The values of those two fields, where this unit has them.
    struct Codes {
        add: Option<usize>,
        subtract: Option<usize>,
        reduce_sum: Option<usize>,
        reduce_difference: Option<usize>,
        if_zero: Option<usize>,
        if_odd: Option<usize>,
    }
}

/// What leaves the adder's pipeline in cycle `due`.
struct Pass {
    due: u64,
    kind: Kind,
    reduced: bool,
    result: Pending,
}

/// One adder unit in one call of a routine.
pub struct RunningAdder<'a> {
    adder: &'a Adder,
    /// Those that are under way, after any that nothing took in time.
    passes: VecDeque<Pass>,
    /// How many it has started.
    pub additions: u64,
}

impl<'a> RunningAdder<'a> {
    /// An empty pipeline.
    pub fn new(adder: &'a Adder) -> Self {
        Self { adder, passes: VecDeque::new(), additions: 0 }
    }

    /// Starts the pass that the word asks for, if any.
    pub fn act(
        &mut self,
        word: u128,
        cycle: u64,
        file: &RegisterFile,
        builder: &mut Builder,
    ) -> Result<(), Fault> {
        let Adder { pass, test, codes, operands, stages, is_pair } = self.adder;
        if !pass.or(*test).is_set(word) {
            return Ok(());
        }
        let (code, test) = (pass.of(word), test.of(word));
        let kind = match (Some(code), Some(test)) {
            (code, Some(0)) if code == codes.add => Kind::Add,
            (code, Some(0)) if code == codes.subtract => Kind::Subtract,
            (code, Some(0)) if code == codes.reduce_sum => return self.reduce(cycle, Kind::Add),
            (code, Some(0)) if code == codes.reduce_difference => {
                return self.reduce(cycle, Kind::Subtract);
            }
            (_, Some(0)) => {
                return fault("bad instruction", cycle, format!("no adder code is {code}"));
            }
            both if both == (codes.add, codes.if_zero) => Kind::Keep(Test::Zero),
            both if both == (codes.add, codes.if_odd) => Kind::Keep(Test::Odd),
            _ => return fault("bad instruction", cycle, format!("test {test} cannot start")),
        };
        let (left, right) = (file.operand(cycle, operands, 0)?, file.operand(cycle, operands, 1)?);
        let result = builder.operate(cycle, kind, left, right);
        self.additions += 1;
        let due = cycle + if *is_pair { 2 * stages } else { *stages };
        // A test goes through the adder as the sum of 0 and its right operand.
        let kind = if matches!(kind, Kind::Keep(_)) { Kind::Add } else { kind };
        self.passes.push_back(Pass { due, kind, reduced: *is_pair, result });
        Ok(())
    }

    fn reduce(&mut self, cycle: u64, kind: Kind) -> Result<(), Fault> {
        let Some(pass) = self.take(cycle, |pass| pass.kind == kind && !pass.reduced) else {
            return fault("early read", cycle, "the adder has no such result to reduce");
        };
        self.passes.push_back(Pass { due: cycle + self.adder.stages, reduced: true, ..pass });
        Ok(())
    }

    /// The reduced sum that leaves the pipeline in this very cycle.
    pub fn collect(&mut self, cycle: u64) -> Result<Pending, Fault> {
        match self.take(cycle, |pass| pass.reduced) {
            Some(pass) => Ok(pass.result),
            None => fault("early read", cycle, "the adder has no reduced result to write"),
        }
    }

    /// What leaves in this cycle, if it is wanted. What left before is lost.
    fn take(&mut self, cycle: u64, is_wanted: impl Fn(&Pass) -> bool) -> Option<Pass> {
        while self.passes.pop_front_if(|pass| pass.due < cycle).is_some() {}
        self.passes.pop_front_if(|pass| pass.due == cycle && is_wanted(pass))
    }

    /// Whether a pass has yet to leave after this cycle.
    pub fn is_busy(&self, cycle: u64) -> bool {
        self.passes.iter().any(|pass| pass.due > cycle)
    }
}
