//! Flags that several commands have.

pub mod format;
pub mod llm;
pub mod mode;
#[cfg(test)]
mod variables;

/// A container's or a job's settings often hold a variable that is empty, which counts as none.
pub fn filled(setting: Option<String>) -> Option<String> {
    setting.filter(|text| !text.trim().is_empty())
}
