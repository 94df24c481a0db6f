//! Walks the strategy ROM, and replays each routine that it calls.

use pyo3::pybacked::PyBackedBytes;

use super::fault::{Fault, fault};
use super::plan::{Arithmetic, Plan, unwritten};
use super::tables::tables;
use super::word::Field;

/// What moves a routine's addresses in one call. One of the two is always 0.
#[derive(Clone, Copy)]
pub struct Selector {
    pub slot: usize,
    pub key_digit: usize,
}

impl Selector {
    /// Tells a call of the routine at `entry` from all that need another plan. One integer is much
    /// quicker to search for than a pair.
    fn key(self, entry: usize) -> u128 {
        (entry as u128) << 72 | (self.slot as u128) << u8::BITS | self.key_digit as u128
    }
}

/// A machine's instruction set and timing rules, with its program. It checks the routine at an
/// entry, and counts cycles from that routine's first word.
pub type Decoder = Box<dyn Fn(usize, Selector) -> Result<Plan, Fault> + Send + Sync>;

/// What a machine supplies to the engine.
pub struct Model {
    pub registers: usize,
    pub decode: Decoder,
    pub arithmetic: Box<dyn Arithmetic>,
}

tables! {
    /// The strategy ROM, the fields of its steps, and the controller's own cycles.
    pub struct Tables {
        /// Eight little-endian bytes for each step.
        rom: PyBackedBytes,
        entry: Field,
        repeat: Field,
        index: Field,
        key_step: Field,
        last: Field,
        jumps: Field,
        target: Field,
        /// A step that jumps goes to its target unless this register holds 0.
        flag_register: Option<usize>,
        /// The registers of a word.
        parts: usize,
        /// For each code of `key_step`, how the index moves.
        strides: Vec<isize>,
        /// The cycles before each task, step and call, and after each step that may jump.
        timing: (u64, u64, u64, u64),
    }
}

/// (entry, calls, the cycles of one call, its products, its additions)
pub type Profile = (usize, u64, u64, u64, u64);

/// (cycle, register, value)
pub type Write = (u64, usize, Vec<u8>);

/// What one task did.
pub struct Run {
    pub cycles: u64,
    /// By routine.
    pub profiles: Vec<Profile>,
    /// In time order, if they were traced.
    pub writes: Vec<Write>,
    /// For each step that may jump, in time order, whether it did.
    pub jumps: Vec<bool>,
}

/// One loaded machine. It keeps its registers, and the plans it has decoded, from task to task.
pub struct Core {
    model: Model,
    tables: Tables,
    written: Vec<bool>,
    /// Sorted by `Selector::key`. Searching these few is faster than hashing.
    plans: Vec<(u128, Box<Plan>)>,
}

impl Core {
    /// A core whose registers are all unwritten.
    pub fn new(mut model: Model, tables: Tables) -> Self {
        model.arithmetic.reserve(model.registers);
        Self { written: vec![false; model.registers], model, tables, plans: Vec::new() }
    }

    /// The host's write. It comes before a task, so its faults name cycle 0.
    pub fn write(&mut self, register: usize, value: &[u8]) -> Result<(), Fault> {
        if register >= self.model.registers {
            return fault("bad address", 0, format!("there is no register {register}"));
        }
        if !self.model.arithmetic.set(register, value) {
            return fault("overflow", 0, format!("register {register} cannot hold this value"));
        }
        self.written[register] = true;
        // An input in GF(p) names only the real part of its word.
        match self.tables.parts == 2 && register.is_multiple_of(2) {
            true => self.write(register + 1, &[]),
            false => Ok(()),
        }
    }

    /// The host's read, or `None` if the register was never written.
    pub fn read(&self, register: usize) -> Option<Vec<u8>> {
        self.written.get(register)?.then(|| self.model.arithmetic.get(register))
    }

    /// Runs the task at `first_step` on a key's digits. Its loops' bounds allow `most_jumps`.
    pub fn run(
        &mut self,
        first_step: usize,
        digits: &[u8],
        most_jumps: usize,
        trace: bool,
    ) -> Result<Run, Fault> {
        let (mut cycle, step_cycles, call_cycles, jump_cycles) = self.tables.timing;
        let mut profiles: Vec<Profile> = Vec::new();
        let mut writes = trace.then(Vec::new);
        let (mut address, mut jumps) = (first_step, Vec::new());
        loop {
            let tables = &self.tables;
            let Some(&bytes) = tables.rom.as_chunks().0.get(address) else {
                return fault("bad address", cycle, "the task runs past the strategy ROM");
            };
            let word = u64::from_le_bytes(bytes);
            let (entry, repeat) = (tables.entry.of(word), tables.repeat.of(word));
            let (mut index, last) = (tables.index.of(word), tables.last.is_set(word));
            let stride = tables.strides.get(tables.key_step.of(word)).filter(|_| repeat > 0);
            let Some(&stride) = stride else {
                return fault("bad instruction", cycle, format!("step {address} is not valid"));
            };
            cycle += step_cycles;
            for _ in 0..repeat {
                cycle += call_cycles;
                let selector = match stride {
                    0 => Selector { slot: index, key_digit: 0 },
                    _ => match digits.get(index) {
                        Some(&digit) => Selector { slot: 0, key_digit: digit.into() },
                        None => return fault("bad address", cycle, "the step runs past the key"),
                    },
                };
                let plan = self
                    .call(entry, selector, cycle, writes.as_mut())
                    .map_err(|fault| fault.shifted(cycle))?;
                match profiles.binary_search_by_key(&entry, |profile| profile.0) {
                    Ok(at) => profiles[at].1 += 1,
                    Err(at) => {
                        profiles.insert(at, (entry, 1, plan.cycles, plan.products, plan.additions));
                    }
                }
                cycle += plan.cycles;
                index = index.wrapping_add_signed(stride);
            }
            if last {
                break;
            }
            address += 1;
            if self.tables.jumps.is_set(word) {
                if jumps.len() == most_jumps {
                    return fault("endless loop", cycle, "the task runs past its loops' bounds");
                }
                let is_taken = self.flag(cycle)?;
                if is_taken {
                    address = self.tables.target.of(word);
                }
                jumps.push(is_taken);
                cycle += jump_cycles;
            }
        }
        Ok(Run { cycles: cycle, profiles, writes: writes.unwrap_or_default(), jumps })
    }

    fn flag(&self, cycle: u64) -> Result<bool, Fault> {
        match self.tables.flag_register.and_then(|register| self.read(register)) {
            Some(value) => Ok(value.iter().any(|&byte| byte != 0)),
            None => fault("unwritten register", cycle, "a jump has no flag to go by"),
        }
    }

    fn call(
        &mut self,
        entry: usize,
        selector: Selector,
        start: u64,
        trace: Option<&mut Vec<Write>>,
    ) -> Result<&Plan, Fault> {
        let key = selector.key(entry);
        let at = match self.plans.binary_search_by_key(&key, |known| known.0) {
            Ok(at) => at,
            Err(at) => {
                let plan = self.prepare(entry, selector)?;
                self.plans.insert(at, (key, Box::new(plan)));
                at
            }
        };
        let (arithmetic, plan) = (&mut self.model.arithmetic, &self.plans[at].1);
        let outcome = match trace {
            None => arithmetic.replay(&plan.operations),
            Some(writes) => replay_traced(arithmetic.as_mut(), plan, start, writes),
        };
        if let Err(at) = outcome {
            return fault("overflow", plan.starts[at], arithmetic.overflow());
        }
        arithmetic.commit(&plan.results);
        Ok(plan)
    }

    /// Decodes and checks a routine at its first call, and puts it in the form that replays
    /// fastest.
    fn prepare(&mut self, entry: usize, selector: Selector) -> Result<Plan, Fault> {
        let plan = (self.model.decode)(entry, selector)?;
        // A register stays written, so the first call checks for all later ones.
        if let Some(read) = plan.inherited.iter().find(|read| !self.written[read.1]) {
            return unwritten(read.0, read.1);
        }
        for &(register, _) in &plan.results {
            self.written[register] = true;
        }
        let mut plan = self.model.arithmetic.arrange(plan, self.model.registers);
        plan.write_in_place();
        self.model.arithmetic.reserve(plan.slots);
        Ok(plan)
    }
}

fn replay_traced(
    arithmetic: &mut dyn Arithmetic,
    plan: &Plan,
    start: u64,
    writes: &mut Vec<Write>,
) -> Result<(), usize> {
    let mut values = Vec::with_capacity(plan.operations.len());
    for (at, operation) in plan.operations.iter().enumerate() {
        arithmetic.replay(&[*operation]).map_err(|_| at)?;
        values.push(arithmetic.get(operation.result as usize));
    }
    let timed = plan.writes.iter();
    writes
        .extend(timed.map(|&(cycle, register, at)| (start + cycle, register, values[at].clone())));
    Ok(())
}
