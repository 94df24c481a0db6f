//! Results that can be computed in two forms, each of which needs operations of its own.

/// The operations that only the first form needs, and those that only the second needs.
pub type Choice = (Vec<usize>, Vec<usize>);

/// A problem's choices. An operation that no choice names always runs.
pub struct Forms {
    choices: Vec<Choice>,
    /// For each operation, a choice that names it. Several choices may share an operation.
    pub choice_of: Vec<Option<usize>>,
}

impl Forms {
    /// Fails if a choice names an operation beyond the first `operations`.
    pub fn new(operations: usize, choices: Vec<Choice>) -> Result<Self, &'static str> {
        let mut choice_of = vec![None; operations];
        for (choice, (first, second)) in choices.iter().enumerate() {
            for &at in first.iter().chain(second) {
                *choice_of.get_mut(at).ok_or("a form names no operation")? = Some(choice);
            }
        }
        Ok(Self { choices, choice_of })
    }

    /// The number of choices.
    pub fn len(&self) -> usize {
        self.choices.len()
    }

    /// The operations that only this form of the choice needs.
    pub fn operations(&self, choice: usize, second: bool) -> &[usize] {
        if second { &self.choices[choice].1 } else { &self.choices[choice].0 }
    }

    /// For each operation, whether it runs with these forms.
    pub fn live(&self, picked: &[bool]) -> Vec<bool> {
        let mut live: Vec<bool> = self.choice_of.iter().map(Option::is_none).collect();
        for (choice, &second) in picked.iter().enumerate() {
            for &at in self.operations(choice, second) {
                live[at] = true;
            }
        }
        live
    }
}
