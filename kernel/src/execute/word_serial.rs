//! Decodes and checks a routine of the word-serial core.
//!
//! It computes whole field operations, and counts the steps of each one's loops. That gives the
//! cycle in which the hardware writes the last word of each result.

use super::fault::{Fault, fault};
use super::montgomery::guarded::{self, Exact};
use super::montgomery::{self, COPY};
use super::plan::{Builder, Kind, Operand, Plan, Test};
use super::sequencer::{Model, Selector};
use super::tables::tables;
use super::word::Field;

tables! {
    /// The machine's `model/` describes these.
    pub struct Machine {
        modulus: Vec<u8>,
        /// What the field `modulus` of each instruction must hold.
        modulus_number: usize,
        word_bits: usize,
        words: usize,
        rounds: usize,
        /// For each word of the reducer, whether it is multiplied.
        used_words: Vec<bool>,
        has_one_port: bool,
        guard_bits: usize,
        sums_products: bool,
        registers: usize,
        scratch_base: usize,
        /// The bit of an address that makes it move. Alone, it names the buffer.
        moves: usize,
        fields: Fields,
        codes: Codes,
    }

    struct Fields {
        op: Field,
        left: Field,
        right: Field,
        target: Field,
        modulus: Field,
        wait: Field,
    }

    struct Codes {
        r#return: usize,
        pick: usize,
        copy: usize,
        add: usize,
        multiply: usize,
        square: usize,
        if_zero: usize,
        if_odd: usize,
        hold: usize,
        hold_negated: usize,
        subtract: usize,
    }
}

const PICK_CYCLES: u64 = 3;

/// The steps that this machine's `Arithmetic` knows, as a plan names them.
struct Kinds {
    add: Kind,
    /// For each multiple of p that a difference may add.
    subtract: Vec<Kind>,
    clear: Kind,
    negate: Kind,
    first_product: Kind,
    reduce: Kind,
}

/// The decoder and the arithmetic, from the tables that the machine's `native.py` passes in.
pub fn model(machine: Machine, program: Vec<u128>) -> Result<Model, &'static str> {
    let (limit, mut known) = (guarded::REDUCED << machine.guard_bits, Vec::new());
    let mut name = |step: Exact| step.kind(&mut known);
    let differences = (0..machine.guard_bits).map(|n| Exact::Difference { offset: 2 << n, limit });
    let mut kinds = Kinds {
        subtract: differences.map(&mut name).collect::<Result<_, _>>()?,
        add: name(Exact::Sum { limit })?,
        clear: name(Exact::Clear)?,
        negate: name(Exact::Difference { offset: limit, limit: 2 * limit })?,
        first_product: name(Exact::FirstProduct)?,
        reduce: name(Exact::Reduce)?,
    };
    let bits = machine.rounds * machine.word_bits;
    let arithmetic = if machine.guard_bits == 0 {
        (kinds.add, kinds.subtract) = (Kind::Add, vec![Kind::Subtract]);
        montgomery::arithmetic(&machine.modulus, bits)?
    } else {
        guarded::arithmetic(&machine.modulus, (bits, 0), limit, &known)?
    };
    // A product, a square, and each with a held product. Counting them anew would be slow.
    let products = [0, 1, 2, 3].map(|form| machine.columns(form & 1 != 0, form & 2 != 0));
    let registers = machine.registers;
    let core = Core { machine, kinds, products, program };
    Ok(Model { registers, decode: Box::new(move |entry, by| core.decode(entry, by)), arithmetic })
}

impl Machine {
    /// A product's steps, and its stalls if it writes through the only port.
    fn columns(&self, is_square: bool, is_sum: bool) -> (u64, u64) {
        let (mut steps, mut stalls) = (0, 0);
        for column in 0..self.rounds + self.words {
            let partners =
                |words: usize| (column + 1).saturating_sub(words)..self.words.min(column + 1);
            let reducing =
                partners(self.rounds).filter(|&at| at > 0 && self.used_words[at]).count();
            let pairs = partners(self.words).len();
            let reading =
                if is_square { pairs.div_ceil(2) } else { pairs } + pairs * usize::from(is_sum);
            let quotient = 2 * usize::from(column < self.rounds && self.used_words[0]);
            steps += (reducing + reading + quotient).max(1) as u64;
            stalls += u64::from(column > self.rounds && reducing == 0 && reading > 0);
        }
        (steps, stalls)
    }
}

struct Core {
    machine: Machine,
    kinds: Kinds,
    products: [(u64, u64); 4],
    program: Vec<u128>,
}

impl Core {
    fn decode(&self, entry: usize, selector: Selector) -> Result<Plan, Fault> {
        let Machine { fields, codes, registers, scratch_base, .. } = &self.machine;
        let mut routine = Routine {
            core: self,
            builder: Builder::new(*registers, *scratch_base),
            selector: Selector { key_digit: 0, ..selector },
            buffer: None,
            held: None,
            cycle: 0,
            counts: (0, 0),
        };
        for &word in self.program.iter().skip(entry) {
            let op = fields.op.of(word);
            if op == codes.r#return {
                let (products, additions) = routine.counts;
                return Ok(Plan {
                    products,
                    additions,
                    ..routine.builder.finish(routine.cycle + 1)
                });
            } else if op == codes.pick {
                routine.selector = selector;
                routine.cycle += PICK_CYCLES + fields.wait.of(word) as u64;
            } else {
                routine.operate(word)?;
            }
        }
        fault("bad address", routine.cycle, "the routine runs past the program ROM")
    }
}

struct Routine<'a> {
    core: &'a Core,
    builder: Builder,
    selector: Selector,
    /// The last result, and the address that it was written to.
    buffer: Option<(Operand, usize)>,
    /// The two factors of a `HOLD`.
    held: Option<[Operand; 2]>,
    cycle: u64,
    /// Of products and of additions.
    counts: (u64, u64),
}

impl Routine<'_> {
    fn operate(&mut self, word: u128) -> Result<(), Fault> {
        let Core { machine, kinds, .. } = self.core;
        let Machine { fields, codes, moves: buffer, .. } = machine;
        let [op, left, right, target] =
            [fields.op, fields.left, fields.right, fields.target].map(|field| field.of(word));
        let is_product = op == codes.multiply || op == codes.square;
        let holds = op == codes.hold || op == codes.hold_negated;
        let kind = match op {
            _ if is_product => Some(Kind::Multiply).filter(|_| right != *buffer),
            _ if self.held.is_some() => None,
            _ if holds => Some(kinds.negate).filter(|_| machine.sums_products && left != *buffer),
            _ if op == codes.copy => Some(COPY),
            _ if op == codes.add => Some(kinds.add),
            _ if op == codes.if_zero => Some(Kind::Keep(Test::Zero)),
            _ if op == codes.if_odd => Some(Kind::Keep(Test::Odd)),
            _ => kinds.subtract.get(op - codes.subtract).copied(),
        };
        let first = self.buffer.as_ref().filter(|_| left == *buffer).map_or(left, |last| last.1);
        let is_valid = fields.modulus.of(word) == machine.modulus_number
            && (op != codes.square || first == right);
        let Some(kind) = kind.filter(|_| is_valid) else {
            return fault("bad instruction", self.cycle, format!("{word:#x} cannot run here"));
        };
        let cycles = self.cycles(op, [left, right, target].map(|address| address != *buffer));
        let sides = [self.read(left)?, self.read(if op == codes.copy { left } else { right })?];
        if holds {
            let [streamed, kept] = sides;
            let negates = op == codes.hold_negated;
            self.held = Some([streamed, if negates { self.negated(kept) } else { kept }]);
            self.counts = (self.counts.0 + 1, self.counts.1 + u64::from(negates));
        } else {
            self.compute(kind, sides, target, self.cycle + cycles)?;
            self.counts.0 += u64::from(is_product);
            self.counts.1 += u64::from(!is_product);
        }
        let least_wait = u64::from(machine.has_one_port && target != *buffer);
        self.cycle += cycles + least_wait.max(fields.wait.of(word) as u64);
        Ok(())
    }

    /// From an instruction's first step to its last. Each flag tells if that field is in the RAM.
    fn cycles(&self, op: usize, [left, right, writes]: [bool; 3]) -> u64 {
        let Core { machine, products, .. } = self.core;
        let (codes, words) = (&machine.codes, machine.words as u64);
        let left = left && op != codes.hold && op != codes.hold_negated;
        let (right, tests) = (right && op != codes.copy, op == codes.if_zero || op == codes.if_odd);
        let prepares = tests || machine.has_one_port && left && right;
        let (steps, stalls) = if op == codes.multiply || op == codes.square {
            products[usize::from(op == codes.square) + 2 * usize::from(self.held.is_some())]
        } else if machine.guard_bits == 0 && (op == codes.add || op >= codes.subtract) {
            (2 * words, 0)
        } else {
            (words, (words - 1) * u64::from(right || left && !prepares))
        };
        words * u64::from(prepares) + steps + stalls * u64::from(machine.has_one_port && writes)
    }

    fn compute(
        &mut self,
        mut kind: Kind,
        sides: [Operand; 2],
        target: usize,
        end: u64,
    ) -> Result<(), Fault> {
        let (kinds, held) = (&self.core.kinds, self.held.take());
        if let Some([a, b]) = &held {
            let named = self.builder.operate(self.cycle, kinds.first_product, a, b);
            self.builder.abandon(named);
            kind = kinds.reduce;
        }
        let result = self.builder.operate(self.cycle, kind, &sides[0], &sides[1]);
        let earlier = self.buffer.replace((self.builder.forward(&result), target));
        let done =
            sides.into_iter().chain(held.into_iter().flatten()).chain(earlier.map(|last| last.0));
        done.for_each(|operand| self.builder.discard(operand));
        if target == self.core.machine.moves {
            self.builder.abandon(result);
            return Ok(());
        }
        self.builder.write(end, self.register(target), result)
    }

    fn negated(&mut self, value: Operand) -> Operand {
        let kinds = &self.core.kinds;
        let mut step = |kind, left: &Operand| {
            let result = self.builder.operate(self.cycle, kind, left, &value);
            let operand = self.builder.forward(&result);
            self.builder.abandon(result);
            operand
        };
        let zero = step(kinds.clear, &value);
        let negated = step(kinds.negate, &zero);
        self.builder.discard(zero);
        self.builder.discard(value);
        negated
    }

    fn read(&mut self, address: usize) -> Result<Operand, Fault> {
        match &self.buffer {
            _ if address != self.core.machine.moves => {
                self.builder.read(self.cycle, self.register(address))
            }
            Some((last, _)) => Ok(self.builder.share(last)),
            None => fault("unwritten register", self.cycle, "the buffer holds no result yet"),
        }
    }

    fn register(&self, address: usize) -> usize {
        match address.checked_sub(self.core.machine.moves) {
            Some(register) => (register ^ self.selector.key_digit) + self.selector.slot,
            None => address,
        }
    }
}
