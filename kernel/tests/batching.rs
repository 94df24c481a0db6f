//! A plan in batches, or with its results written in place, must compute what the plan computes.
//!
//! Only some processors use batches, but making them is plain Rust. This file includes just the
//! three modules that it needs, so `rustc --test` builds it in seconds, without Python.

#[allow(dead_code)]
#[path = "../src/execute"]
mod execute {
    #[path = "montgomery/batching.rs"]
    pub mod batching;
    pub mod fault;
    pub mod plan;
}
#[allow(dead_code)]
#[path = "../src/schedule/random.rs"]
mod random;

use execute::batching::in_batches;
use execute::plan::{Builder, Kind, Operation, Plan};
use random::Random;

const REGISTERS: usize = 24;
const WITH_NEXT: Kind = Kind::Own(2);

/// (kind, target register, left register, right register)
type Instruction = (Kind, usize, usize, usize);

/// The plan of one instruction in each cycle, built as a decoder builds it.
fn plan_of(instructions: &[Instruction]) -> Plan {
    let mut builder = Builder::new(REGISTERS, REGISTERS);
    for (cycle, &(kind, target, left, right)) in (0..).zip(instructions) {
        let [left, right] = [left, right].map(|register| builder.read(cycle, register).unwrap());
        let result = builder.operate(cycle, kind, &left, &right);
        builder.discard(left);
        builder.discard(right);
        builder.write(cycle, target, result).unwrap();
    }
    builder.finish(instructions.len() as u64)
}

/// A plan's batches. An operation that shares none is a batch by itself.
fn batches(plan: &Plan) -> impl Iterator<Item = &[Operation]> {
    plan.operations.split_inclusive(|operation| operation.kind != WITH_NEXT)
}

fn batch_sizes(instructions: &[Instruction], lanes: usize) -> Vec<usize> {
    let plan = in_batches(plan_of(instructions), REGISTERS, lanes, WITH_NEXT);
    batches(&plan).map(<[Operation]>::len).collect()
}

/// Stands in for the arithmetic. Any other kind, operand or order of operands gives another value.
fn compute(operation: &Operation, values: &[usize]) -> usize {
    let [_, left, right] = operation.slots();
    let code = match operation.kind {
        Kind::Add => 1,
        Kind::Subtract => 2,
        Kind::Multiply | WITH_NEXT => 3,
        Kind::Keep(_) | Kind::Own(_) => 4,
    };
    let mix = |state: usize, value: usize| Random((state ^ value) as u64).below(usize::MAX);
    [code, values[left], values[right]].into_iter().fold(0, mix)
}

/// All that a user of the engine can see of one call.
#[derive(Debug, PartialEq)]
struct Outcome {
    registers: Vec<usize>,
    /// (cycle, register, value, the cycle in which its operation started)
    writes: Vec<(u64, usize, usize, u64)>,
    /// Cycles, products and additions.
    counts: [u64; 3],
}

/// With `together`, a batch reads all its operands before it writes, as vectors do. Without it,
/// each operation writes before the next reads, as in a traced run.
fn replay(plan: &Plan, together: bool) -> Outcome {
    let mut values: Vec<usize> = (0..REGISTERS).collect();
    values.resize(plan.slots, 0);
    let groups: Vec<_> =
        if together { batches(plan).collect() } else { plan.operations.chunks(1).collect() };
    let mut results = Vec::new();
    for group in groups {
        let computed: Vec<_> = group.iter().map(|operation| compute(operation, &values)).collect();
        for (operation, &value) in group.iter().zip(&computed) {
            values[operation.result as usize] = value;
        }
        results.extend(computed);
    }
    for &(register, slot) in &plan.results {
        values[register] = values[slot as usize];
    }
    let writes = plan.writes.iter().map(|&(cycle, register, operation)| {
        (cycle, register, results[operation], plan.starts[operation])
    });
    Outcome {
        registers: values[..REGISTERS].to_vec(),
        writes: writes.collect(),
        counts: [plan.cycles, plan.products, plan.additions],
    }
}

fn random_instructions(random: &mut Random) -> Vec<Instruction> {
    let kinds = [Kind::Add, Kind::Subtract, Kind::Own(0), Kind::Multiply, Kind::Multiply];
    // Few registers give long chains, and many give wide batches.
    let (count, registers) = (random.below(120), 1 + random.below(REGISTERS));
    let instruction = |_| {
        let [target, left, right] = [registers; 3].map(|bound| random.below(bound));
        (kinds[random.below(kinds.len())], target, left, right)
    };
    (0..count).map(instruction).collect()
}

#[test]
fn random_plans_give_the_same_registers_and_writes_in_batches() {
    let mut widest = 0;
    for seed in 0..500 {
        let instructions = random_instructions(&mut Random(seed));
        let expected = replay(&plan_of(&instructions), false);
        let mut unbatched = plan_of(&instructions);
        unbatched.write_in_place();
        assert_eq!(replay(&unbatched, false), expected, "seed {seed}, in place");
        for lanes in [1, 4, 8] {
            let mut batched = in_batches(plan_of(&instructions), REGISTERS, lanes, WITH_NEXT);
            batched.write_in_place();
            assert_eq!(replay(&batched, true), expected, "seed {seed}, {lanes} lanes");
            assert_eq!(replay(&batched, false), expected, "seed {seed}, {lanes} lanes, traced");
            for batch in batches(&batched) {
                assert!(batch.len() <= lanes, "seed {seed}");
                assert!(batch.len() == 1 || batch[batch.len() - 1].kind == Kind::Multiply);
                widest = widest.max(batch.len());
            }
        }
    }
    assert_eq!(widest, 8, "no plan filled the lanes");
}

#[test]
fn independent_products_fill_the_lanes() {
    let products: Vec<_> = (1..=11).map(|target| (Kind::Multiply, target, 0, 0)).collect();
    assert_eq!(batch_sizes(&products, 8), [8, 3]);
}

#[test]
fn a_product_shares_no_batch_with_one_that_it_needs() {
    assert_eq!(batch_sizes(&[(Kind::Multiply, 0, 0, 0); 3], 8), [1, 1, 1]);
}

#[test]
fn sums_go_first_so_that_the_products_after_them_join_the_batch() {
    let instructions = [(Kind::Multiply, 1, 0, 0), (Kind::Add, 2, 0, 0), (Kind::Multiply, 3, 2, 2)];
    assert_eq!(batch_sizes(&instructions, 8), [1, 2]);
}

#[test]
fn the_longest_chain_of_products_starts_first() {
    let lone = [(Kind::Multiply, 1, 0, 0), (Kind::Multiply, 2, 0, 0)];
    let chain = [(Kind::Multiply, 3, 3, 3); 2];
    assert_eq!(batch_sizes(&[lone, chain].concat(), 2), [2, 2]);
}

#[test]
fn a_slot_is_used_again_after_its_last_read() {
    let chain = plan_of(&[(Kind::Multiply, 0, 0, 0); 100]);
    assert_eq!(in_batches(chain, REGISTERS, 8, WITH_NEXT).slots, REGISTERS + 1);
}

#[test]
fn only_a_result_whose_register_is_still_read_waits_for_the_end() {
    // The sum comes after the product, and needs the old value of the product's register.
    let mut builder = Builder::new(REGISTERS, REGISTERS);
    let old = builder.read(0, 0).unwrap();
    let product = builder.operate(0, Kind::Multiply, &old, &old);
    let sum = builder.operate(1, Kind::Add, &old, &old);
    builder.write(2, 0, product).unwrap();
    builder.write(3, 1, sum).unwrap();
    let mut plan = builder.finish(4);
    let expected = replay(&plan, false);
    plan.write_in_place();
    assert_eq!(replay(&plan, false), expected);
    assert_eq!(plan.results.iter().map(|result| result.0).collect::<Vec<_>>(), [0]);
}
