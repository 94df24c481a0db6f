//! Results that can be computed in two forms, each of which needs operations of its own.

/// The operations that only the first form needs, and those that only the second needs.
pub type Choice = (Vec<usize>, Vec<usize>);

/// A problem's choices. An operation that no choice names always runs.
pub struct Forms {
    choices: Vec<Choice>,
    /// For each operation, each (choice, whether its second form) that names it.
    users: Vec<Vec<(usize, bool)>>,
}

impl Forms {
    /// Fails if a choice names an operation beyond the first `operations`.
    pub fn new(operations: usize, choices: Vec<Choice>) -> Result<Self, &'static str> {
        let mut users = vec![Vec::new(); operations];
        for (choice, (first, second)) in choices.iter().enumerate() {
            for (form, is_second) in [(first, false), (second, true)] {
                for &at in form {
                    users.get_mut(at).ok_or("a form names no operation")?.push((choice, is_second));
                }
            }
        }
        Ok(Self { choices, users })
    }

    /// The same choices among these operations alone, given in rising order.
    pub fn restricted(&self, kept: &[usize]) -> Self {
        let renumber =
            |form: &[usize]| form.iter().filter_map(|at| kept.binary_search(at).ok()).collect();
        let choices =
            self.choices.iter().map(|(first, second)| (renumber(first), renumber(second)));
        let users = kept.iter().map(|&at| self.users[at].clone());
        Self { choices: choices.collect(), users: users.collect() }
    }

    /// Each (choice, whether its second form) that names this operation. With none, it always runs.
    pub fn users(&self, operation: usize) -> &[(usize, bool)] {
        &self.users[operation]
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
        let mut live: Vec<bool> = self.users.iter().map(Vec::is_empty).collect();
        for (choice, &second) in picked.iter().enumerate() {
            for &at in self.operations(choice, second) {
                live[at] = true;
            }
        }
        live
    }
}
