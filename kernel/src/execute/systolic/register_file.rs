//! The ports of the systolic core's register file.

use std::collections::VecDeque;

use crate::execute::fault::{Fault, fault};
use crate::execute::plan::{Builder, Operand};
use crate::execute::sequencer::Selector;
use crate::execute::tables::tables;
use crate::execute::word::Field;

tables! {
    /// The fields of an instruction that name one port's word.
    pub struct Port {
        enable: Field,
        address: Field,
        indexed: Field,
    }

    pub struct WritePort {
        pub port: Port,
        pub source: Field,
        /// By their codes: a unit, counted with the adder units first, and which of its results.
        pub sources: Vec<(usize, usize)>,
    }

    /// What the design's keys make of the file.
    pub struct Shape {
        pub words: usize,
        /// The registers of a word: 1 or 2. Word w starts at register parts·w.
        pub parts: usize,
        swapped_words: usize,
        slot_words: usize,
        read_latency: u64,
        /// The most cycles for which an operand that has arrived waits for a later one.
        longest_wait: u64,
        /// Whether a read also sees the writes of the cycles in which it is under way.
        forwarding: bool,
        /// Whether reads and writes take turns on the same two ports.
        is_shared: bool,
        banks: usize,
        read_ports: Vec<Port>,
        pub write_ports: Vec<WritePort>,
    }
}

/// A port's number, and the word that it names.
pub type PortUse = (usize, usize);

/// An operand's read port, and the cycles for which it waits for its operation's last operand.
pub type Way = (usize, u64);

/// A value on its way out of the file.
#[derive(Default)]
struct Read {
    due: u64,
    /// With forwarding they are `None` until it is due, as each write before that still counts.
    parts: [Option<Operand>; 2],
}

impl Read {
    /// Takes the values that the word's registers have in this cycle.
    fn fill(
        &mut self,
        builder: &mut Builder,
        cycle: u64,
        word: usize,
        parts: usize,
    ) -> Result<(), Fault> {
        for (part, value) in self.parts.iter_mut().take(parts).enumerate() {
            *value = Some(builder.read(cycle, word * parts + part)?);
        }
        Ok(())
    }
}

/// The reads that are under way in one call of a routine.
pub struct RegisterFile<'a> {
    shape: &'a Shape,
    selector: Selector,
    /// Each port's latest reads, where `place` says. A later read takes the place of a stale one.
    ring: Vec<Read>,
    /// How many cycles the ring covers. It is a power of two.
    depth: usize,
    /// With forwarding, the reads that have no value yet: (their place, their word).
    unsettled: VecDeque<(usize, usize)>,
    /// The bits that enable a read port, and those that enable a write port.
    read_enables: Field,
    write_enables: Field,
    /// Those of the word that was decoded last.
    reads: Vec<PortUse>,
    writes: Vec<PortUse>,
}

impl<'a> RegisterFile<'a> {
    /// A file with idle ports.
    pub fn new(shape: &'a Shape, selector: Selector) -> Self {
        // A read is kept from its start to the last cycle in which a unit may take it.
        let depth = (shape.read_latency + shape.longest_wait + 1).next_power_of_two() as usize;
        let ring = (0..depth * shape.read_ports.len()).map(|_| Read::default()).collect();
        let (unsettled, reads, writes) = Default::default();
        let with = |all: Field, port: &Port| all.or(port.enable);
        let read_enables = shape.read_ports.iter().fold(Field::default(), with);
        let write_enables =
            shape.write_ports.iter().map(|write| &write.port).fold(Field::default(), with);
        Self { shape, selector, ring, depth, unsettled, read_enables, write_enables, reads, writes }
    }

    /// Where the ring keeps this port's read that arrives in cycle `due`.
    fn place(&self, port: usize, due: u64) -> usize {
        port * self.depth + (due as usize & (self.depth - 1))
    }

    /// Finds the word's reads and its writes, and tells whether it has any.
    pub fn decode(&mut self, word: u128) -> bool {
        let (shape, selector) = (self.shape, self.selector);
        let named = |port: &Port| match port.address.of(word) {
            at if at < shape.swapped_words && selector.key_digit > 0 => at ^ selector.key_digit,
            at if port.indexed.is_set(word) => at + selector.slot * shape.slot_words,
            at => at,
        };
        self.reads.clear();
        self.writes.clear();
        if self.read_enables.is_set(word) {
            for (number, port) in shape.read_ports.iter().enumerate() {
                if port.enable.is_set(word) {
                    self.reads.push((number, named(port)));
                }
            }
        }
        if self.write_enables.is_set(word) {
            for (number, WritePort { port, .. }) in shape.write_ports.iter().enumerate() {
                if port.enable.is_set(word) {
                    self.writes.push((number, named(port)));
                }
            }
        }
        !self.reads.is_empty() || !self.writes.is_empty()
    }

    /// The word's writes.
    pub fn writes(&self) -> &[PortUse] {
        &self.writes
    }

    /// Whether the ports can do all that the word asks in one cycle.
    pub fn check(&self, cycle: u64) -> Result<(), Fault> {
        let (reads, writes) = (&self.reads[..], &self.writes[..]);
        let clash = |detail: String| fault("port clash", cycle, detail);
        let times_written = |word| writes.iter().filter(|write| write.1 == word).count();
        // With one bank, only a write can clash, and only with another access.
        if self.shape.banks == 1 && (writes.is_empty() || reads.len() + writes.len() == 1) {
            return Ok(());
        }
        if self.shape.is_shared && !reads.is_empty() && !writes.is_empty() {
            return clash("a read needs both ports, and one is writing".into());
        }
        let collides = |read: &&PortUse| !self.shape.forwarding && times_written(read.1) > 0;
        if let Some((_, word)) = reads.iter().find(collides) {
            return clash(format!("register {} is read and written", word * self.shape.parts));
        }
        if let Some((_, word)) = writes.iter().find(|write| times_written(write.1) > 1) {
            return clash(format!("two ports write register {}", word * self.shape.parts));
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
        let bank = |word: usize| word % self.shape.banks;
        let is_crowded = |&&(_, ours): &&PortUse| {
            uses.iter().any(|&(_, other)| other != ours && bank(other) == bank(ours))
        };
        match uses.iter().filter(is_crowded).map(|&(_, word)| bank(word)).min() {
            Some(bank) => fault("bank clash", cycle, format!("bank {bank} is {action} twice")),
            None => Ok(()),
        }
    }

    /// Starts the word's reads. They come before its writes.
    pub fn start_reads(&mut self, builder: &mut Builder, cycle: u64) -> Result<(), Fault> {
        let due = cycle + self.shape.read_latency;
        for &(port, word) in &self.reads {
            let place = self.place(port, due);
            let read = &mut self.ring[place];
            for stale in read.parts.iter_mut().filter_map(Option::take) {
                builder.discard(stale);
            }
            read.due = due;
            match self.shape.forwarding {
                true => self.unsettled.push_back((place, word)),
                false => read.fill(builder, cycle, word, self.shape.parts)?,
            }
        }
        Ok(())
    }

    /// Gives each read that is due its value. It comes before the cycle's writes.
    pub fn settle(&mut self, builder: &mut Builder, cycle: u64) -> Result<(), Fault> {
        while let Some((place, word)) =
            self.unsettled.pop_front_if(|&mut (place, _)| self.ring[place].due <= cycle)
        {
            let read = &mut self.ring[place];
            read.fill(builder, read.due, word, self.shape.parts)?;
        }
        Ok(())
    }

    /// What a unit finds on these ways in this cycle. `place` counts through their registers.
    pub fn operand(&self, cycle: u64, ways: &[Way], place: usize) -> Result<&Operand, Fault> {
        let has_parts = usize::from(self.shape.parts == 2);
        let ((port, wait), part) = (ways[place >> has_parts], place & has_parts);
        let read = &self.ring[self.place(port, cycle.wrapping_sub(wait))];
        match &read.parts[part] {
            Some(operand) if read.due + wait == cycle => Ok(operand),
            _ => fault("early read", cycle, "the register file has no operands ready"),
        }
    }

    /// Whether a read has yet to arrive after this cycle.
    pub fn is_reading(&self, cycle: u64) -> bool {
        self.ring.iter().any(|read| read.due > cycle)
    }
}
