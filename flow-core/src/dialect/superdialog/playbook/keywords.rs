//! The names that mean something to the playbook runtime, which the compiler writes and the engine reads.

/// The result that holds how the latest checkpoint's pipeline went.
pub const PIPELINE: &str = "pipeline";
/// The rules that test it.
pub const PIPELINE_OK: &str = "pipeline.ok";
pub const PIPELINE_FAILED: &str = "pipeline.failed";

/// The outcomes of a step, with [`status`].
pub const OK: &str = "ok";
pub const FAILED: &str = "failed";

/// As the only field of a body, it is a template of the whole.
pub const WHOLE_BODY: &str = "_template";

pub fn status(code: impl std::fmt::Display) -> String {
    format!("http_{code}")
}
