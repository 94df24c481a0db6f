//! The ports of the systolic core's register file.

use std::collections::VecDeque;

use pyo3::prelude::*;

use crate::execute::fault::{Fault, fault};
use crate::execute::plan::{Builder, Kind, Operand, Pending};
use crate::execute::sequencer::Selector;
use crate::execute::word::Field;

/// The fields of an instruction that name one port's register.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Port {
    enable: Field,
    address: Field,
    indexed: Field,
}

/// Its sources are, in this order: the adder unit of its own number if `sums` is 1, the
/// multiplier, and the inverter.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct WritePort {
    pub port: Port,
    pub source: Field,
    pub sums: usize,
    pub sources: usize,
}

/// What the design's keys make of the file.
#[derive(FromPyObject)]
#[pyo3(from_item_all)]
pub struct Shape {
    pub registers: usize,
    swapped_registers: usize,
    slot_registers: usize,
    read_latency: u64,
    /// Whether a read also sees the writes of the cycles in which it is under way.
    forwarding: bool,
    /// Whether reads and writes take turns on the same two ports.
    is_shared: bool,
    banks: usize,
    /// Each pair is one bus. A last port that is alone reads its operands one after the other.
    read_ports: Vec<Port>,
    pub write_ports: Vec<WritePort>,
}

/// A port's number, and the register that it names.
pub type PortUse = (usize, usize);

/// A value on its way out of the file.
struct Read {
    due: u64,
    register: usize,
    /// With forwarding it is `None` until it is due, as each write before that still counts.
    value: Option<Operand>,
}

/// The reads that are under way in one call of a routine.
pub struct RegisterFile<'a> {
    shape: &'a Shape,
    selector: Selector,
    ports: Vec<VecDeque<Read>>,
}

impl<'a> RegisterFile<'a> {
    /// A file with idle ports.
    pub fn new(shape: &'a Shape, selector: Selector) -> Self {
        Self { shape, selector, ports: shape.read_ports.iter().map(|_| VecDeque::new()).collect() }
    }

    /// The word's reads and its writes.
    pub fn decode(&self, word: u128) -> (Vec<PortUse>, Vec<PortUse>) {
        let shape = self.shape;
        let register = |port: &Port| match (port.address.of(word), self.selector) {
            (at, Selector::Index(slot)) if port.indexed.is_set(word) => {
                at + slot * shape.slot_registers
            }
            (at, Selector::KeyDigit(bit)) if at < shape.swapped_registers => at ^ bit,
            (at, _) => at,
        };
        let used = |(number, port): (usize, &Port)| {
            port.enable.is_set(word).then(|| (number, register(port)))
        };
        let write_ports = shape.write_ports.iter().map(|write| &write.port);
        let reads = shape.read_ports.iter().enumerate().filter_map(used).collect();
        (reads, write_ports.enumerate().filter_map(used).collect())
    }

    /// Whether the ports can do all this in one cycle.
    pub fn check(&self, cycle: u64, reads: &[PortUse], writes: &[PortUse]) -> Result<(), Fault> {
        let clash = |detail: String| fault("port clash", cycle, detail);
        let times_written = |register| writes.iter().filter(|write| write.1 == register).count();
        if self.shape.is_shared && !reads.is_empty() && !writes.is_empty() {
            return clash("a read needs both ports, and one is writing".into());
        }
        let collides = |read: &&PortUse| !self.shape.forwarding && times_written(read.1) > 0;
        if let Some((_, register)) = reads.iter().find(collides) {
            return clash(format!("register {register} is read and written"));
        }
        if let Some((_, register)) = writes.iter().find(|write| times_written(write.1) > 1) {
            return clash(format!("two ports write register {register}"));
        }
        if self.shape.banks > 1 {
            for copy in 0..2 {
                let on_copy = reads.iter().copied().filter(|(port, _)| port % 2 == copy);
                self.check_banks(cycle, &on_copy.collect::<Vec<_>>(), "read")?;
            }
            self.check_banks(cycle, writes, "written")?;
        }
        Ok(())
    }

    fn check_banks(&self, cycle: u64, uses: &[PortUse], action: &str) -> Result<(), Fault> {
        let bank = |register: usize| register % self.shape.banks;
        let is_crowded = |&&(_, ours): &&PortUse| {
            uses.iter().any(|&(_, other)| other != ours && bank(other) == bank(ours))
        };
        match uses.iter().filter(is_crowded).map(|&(_, register)| bank(register)).min() {
            Some(bank) => fault("bank clash", cycle, format!("bank {bank} is {action} twice")),
            None => Ok(()),
        }
    }

    /// Starts a read. It comes before the cycle's writes.
    pub fn read(&mut self, builder: &mut Builder, cycle: u64, used: PortUse) -> Result<(), Fault> {
        let (port, register) = used;
        // A lone port's left operand is taken one cycle after it arrives.
        while let Some(stale) = self.ports[port].pop_front_if(|read| read.due + 1 < cycle) {
            stale.value.into_iter().for_each(|operand| builder.discard(operand));
        }
        let value = (!self.shape.forwarding).then(|| builder.read(cycle, register)).transpose()?;
        self.ports[port].push_back(Read { due: cycle + self.shape.read_latency, register, value });
        Ok(())
    }

    /// Gives each read that is due its value. It comes before the cycle's writes.
    pub fn settle(&mut self, builder: &mut Builder, cycle: u64) -> Result<(), Fault> {
        for read in self.ports.iter_mut().flatten() {
            if read.value.is_none() && read.due <= cycle {
                read.value = Some(builder.read(read.due, read.register)?);
            }
        }
        Ok(())
    }

    /// Starts an operation on the operands that are on this bus.
    pub fn operate(
        &self,
        builder: &mut Builder,
        cycle: u64,
        bus: usize,
        kind: Kind,
    ) -> Result<Pending, Fault> {
        let (left_port, right_port) = (2 * bus, (2 * bus + 1).min(self.ports.len() - 1));
        let span = u64::from(left_port == right_port);
        let arrived = |port: usize, wait: u64| {
            self.ports[port].iter().find(|read| read.due + wait == cycle)?.value.as_ref()
        };
        match (arrived(left_port, span), arrived(right_port, 0)) {
            (Some(left), Some(right)) => Ok(builder.operate(cycle, kind, left, right)),
            _ => fault("early read", cycle, "the register file has no operands ready"),
        }
    }

    /// Whether a read has yet to arrive after this cycle.
    pub fn is_reading(&self, cycle: u64) -> bool {
        self.ports.iter().flatten().any(|read| read.due > cycle)
    }
}
