//! Reading, counting and splicing YAML, with its aliases and git's conflict markers.

#![no_main]

use flow_core::syntax::Syntax;
use libfuzzer_sys::{Corpus, fuzz_target};
use turnwise_fuzz::files::reads_and_writes;

fuzz_target!(|bytes: &[u8]| -> Corpus {
    if reads_and_writes(bytes, Syntax::Yaml) { Corpus::Keep } else { Corpus::Reject }
});
