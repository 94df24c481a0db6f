//! Chooses, at run time, the instructions that products and sums use.

/// Each path also uses the instructions of those before it.
const NAMES: [&str; 4] = ["portable", "adx", "avx512", "ifma"];

/// Only `available` makes one, so holding it shows that this processor has its instructions.
#[derive(Clone, Copy)]
pub struct Path(&'static str);

impl Path {
    /// What `ISOSIM_ARITHMETIC` calls it.
    pub fn name(self) -> &'static str {
        self.0
    }

    /// The slowest first.
    pub fn available() -> Vec<Self> {
        #[cfg(target_arch = "x86_64")]
        let present = {
            use std::is_x86_feature_detected as has;
            let adx = has!("bmi2") && has!("adx") && has!("avx2") && has!("fma");
            // The assembly takes its arguments as Unix passes them.
            [true, adx && cfg!(unix), has!("avx512f"), has!("avx512ifma")]
        };
        #[cfg(not(target_arch = "x86_64"))]
        let present = [true];
        NAMES.into_iter().zip(present).map_while(|(name, is)| is.then_some(Self(name))).collect()
    }

    /// The path that `ISOSIM_ARITHMETIC` names, or else the fastest.
    pub fn chosen() -> Result<Self, &'static str> {
        let wanted = std::env::var("ISOSIM_ARITHMETIC").unwrap_or_default();
        let named = |path: &Self| wanted.is_empty() || wanted.eq_ignore_ascii_case(path.0);
        Self::available().into_iter().rfind(named).ok_or(
            "ISOSIM_ARITHMETIC: expected portable, or adx, avx512 or ifma where the processor has it",
        )
    }
}
