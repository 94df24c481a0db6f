//! A decoded routine: arithmetic on value slots, with its timing already checked.
//!
//! The first slots are the registers. Results go to spare slots after them, as hardware keeps them
//! in its pipelines, and move to their registers when the routine ends.

use super::fault::{Fault, fault};

/// The place of a value in an `Arithmetic`'s store.
pub type Slot = u32;

/// What an operation computes.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    Add,
    Subtract,
    Multiply,
    /// The right operand if the left one passes the test, and otherwise 0.
    Keep(Test),
    /// An operation that only one `Arithmetic` has, by its own code.
    Own(u8),
}

/// A test of a value from 0 to p. Both ends of that range stand for zero.
#[derive(Clone, Copy, PartialEq)]
pub enum Test {
    Zero,
    Odd,
}

impl Test {
    /// Whether `value` passes. It has as many limbs as `p`.
    pub fn passes(self, value: &[u64], p: &[u64]) -> bool {
        let is_zero = value.iter().all(|&limb| limb == 0) || value == p;
        match self {
            Test::Zero => is_zero,
            Test::Odd => value[0] % 2 == 1 && !is_zero,
        }
    }
}

/// One step of a plan: `result` takes `kind` of `left` and `right`.
#[derive(Clone, Copy)]
pub struct Operation {
    pub kind: Kind,
    pub result: Slot,
    pub left: Slot,
    pub right: Slot,
}

impl Operation {
    /// [result, left, right]
    pub fn slots(&self) -> [usize; 3] {
        [self.result as usize, self.left as usize, self.right as usize]
    }
}

/// All that a call of one routine does, ready to be replayed on any values.
#[derive(Default)]
pub struct Plan {
    pub operations: Vec<Operation>,
    /// For each operation, the cycle in which it starts.
    pub starts: Vec<u64>,
    /// (cycle, register, the operation whose result is written), in time order.
    pub writes: Vec<(u64, usize, usize)>,
    /// (cycle, register) of each first read of a value from before the routine.
    pub inherited: Vec<(u64, usize)>,
    /// (register, the slot with its final value), for each value that has yet to move there.
    pub results: Vec<(usize, Slot)>,
    /// How many slots it needs, the registers included.
    pub slots: usize,
    pub products: u64,
    pub additions: u64,
    pub cycles: u64,
}

impl Plan {
    /// Lets a result go straight to its register, if no later operation reads the old value there.
    pub fn write_in_place(&mut self) {
        let (mut last_write, mut last_read) = (vec![0; self.slots], vec![0; self.slots]);
        for (at, operation) in self.operations.iter().enumerate() {
            let [result, left, right] = operation.slots();
            (last_write[result], last_read[left], last_read[right]) = (at, at, at);
        }
        // For each slot, where its last value goes.
        let mut homes: Vec<Slot> = (0..self.slots as Slot).collect();
        self.results.retain(|&(register, slot)| {
            let is_free = last_read[register] <= last_write[slot as usize];
            if is_free {
                homes[slot as usize] = register as Slot;
            }
            !is_free
        });
        for (at, operation) in self.operations.iter_mut().enumerate() {
            let [result, left, right] = operation.slots();
            if at == last_write[result] {
                operation.result = homes[result];
            }
            if at > last_write[left] {
                operation.left = homes[left];
            }
            if at > last_write[right] {
                operation.right = homes[right];
            }
        }
    }
}

/// The values of one machine, in its own number representation.
pub trait Arithmetic: Send + Sync {
    /// Makes room for at least this many slots.
    fn reserve(&mut self, slots: usize);
    /// `value` is little-endian two's complement. False if a register cannot hold it.
    fn set(&mut self, slot: usize, value: &[u8]) -> bool;
    /// The slot's value, as `set` takes it.
    fn get(&self, slot: usize) -> Vec<u8>;
    /// The same operations, in the order that replays fastest.
    fn arrange(&self, plan: Plan, _registers: usize) -> Plan {
        plan
    }
    /// Fails with the position of an operation that overflows. A result may take an operand's slot.
    fn replay(&mut self, operations: &[Operation]) -> Result<(), usize>;
    /// What was wrong with the operation at which the last replay failed.
    fn overflow(&self) -> String {
        "the result does not fit a register".into()
    }
    /// Copies each (register, slot) of `results` from the slot to the register.
    fn commit(&mut self, results: &[(usize, Slot)]);
}

/// A value that was read from a register. Its slot is kept until it is used or dropped.
pub struct Operand(Slot);

/// A result on its way to a register.
pub struct Pending(usize);

/// Follows a decoder's reads, operations and writes, in time order.
pub struct Builder {
    plan: Plan,
    scratch_base: usize,
    /// For each register, the slot of its value once the routine has touched it.
    current: Vec<Option<Slot>>,
    /// For each slot, the registers, operands and pending results that refer to it.
    holders: Vec<u32>,
    free: Vec<Slot>,
}

impl Builder {
    /// Registers from `scratch_base` up hold nothing when the routine starts.
    pub fn new(registers: usize, scratch_base: usize) -> Self {
        // Room for a typical routine, as small lists would otherwise move many times.
        const ROOM: usize = 128;
        let plan = Plan {
            operations: Vec::with_capacity(ROOM),
            starts: Vec::with_capacity(ROOM),
            writes: Vec::with_capacity(ROOM),
            ..Plan::default()
        };
        Self {
            plan,
            scratch_base,
            current: vec![None; registers],
            holders: vec![1; registers],
            free: Vec::with_capacity(ROOM),
        }
    }

    /// The register's value in this cycle. Fails if there is no such register, or no value yet.
    pub fn read(&mut self, cycle: u64, register: usize) -> Result<Operand, Fault> {
        self.check_address(cycle, register)?;
        let slot = match self.current[register] {
            Some(slot) => slot,
            None if register >= self.scratch_base => return unwritten(cycle, register),
            None => {
                self.plan.inherited.push((cycle, register));
                *self.current[register].insert(register as Slot)
            }
        };
        self.holders[slot as usize] += 1;
        Ok(Operand(slot))
    }

    /// Records an operation that starts in `cycle`, and gives its result a slot.
    pub fn operate(&mut self, cycle: u64, kind: Kind, left: &Operand, right: &Operand) -> Pending {
        let result = self.free.pop().unwrap_or_else(|| {
            self.holders.push(0);
            (self.holders.len() - 1) as Slot
        });
        self.holders[result as usize] = 1;
        self.plan.operations.push(Operation { kind, result, left: left.0, right: right.0 });
        self.plan.starts.push(cycle);
        self.plan.products += u64::from(kind == Kind::Multiply);
        self.plan.additions += u64::from(kind != Kind::Multiply);
        Pending(self.plan.operations.len() - 1)
    }

    /// A result as an operand, for a unit that feeds its output back.
    pub fn forward(&mut self, result: &Pending) -> Operand {
        let slot = self.plan.operations[result.0].result;
        self.holders[slot as usize] += 1;
        Operand(slot)
    }

    /// The same value, for a further use.
    pub fn share(&mut self, operand: &Operand) -> Operand {
        self.holders[operand.0 as usize] += 1;
        Operand(operand.0)
    }

    /// Ends an operand's hold on its slot, which a later result may then take.
    pub fn discard(&mut self, operand: Operand) {
        self.release(operand.0);
    }

    /// Ends the hold of a result that goes to no register.
    pub fn abandon(&mut self, result: Pending) {
        self.release(self.plan.operations[result.0].result);
    }

    /// Makes `result` the value that later reads of the register see.
    pub fn write(&mut self, cycle: u64, register: usize, result: Pending) -> Result<(), Fault> {
        self.check_address(cycle, register)?;
        self.plan.writes.push((cycle, register, result.0));
        let slot = self.plan.operations[result.0].result;
        if let Some(old) = self.current[register].replace(slot) {
            self.release(old);
        }
        Ok(())
    }

    /// The plan of a routine that took this many cycles.
    pub fn finish(mut self, cycles: u64) -> Plan {
        let touched = self.current.iter().enumerate();
        let changed = touched.filter_map(|(register, slot)| Some((register, (*slot)?)));
        self.plan.results = changed.filter(|&(register, slot)| slot as usize != register).collect();
        Plan { cycles, slots: self.holders.len(), ..self.plan }
    }

    fn release(&mut self, slot: Slot) {
        if slot as usize >= self.current.len() {
            self.holders[slot as usize] -= 1;
            if self.holders[slot as usize] == 0 {
                self.free.push(slot);
            }
        }
    }

    fn check_address(&self, cycle: u64, register: usize) -> Result<(), Fault> {
        if register >= self.current.len() {
            return fault("bad address", cycle, format!("there is no register {register}"));
        }
        Ok(())
    }
}

/// The fault of reading a register that holds no value.
pub fn unwritten<T>(cycle: u64, register: usize) -> Result<T, Fault> {
    fault("unwritten register", cycle, format!("register {register} is read before it is written"))
}
