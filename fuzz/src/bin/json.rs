//! Reading, counting and splicing JSON, with the JSON that it embeds in a text.

#![no_main]

use flow_core::syntax::Syntax;
use libfuzzer_sys::{Corpus, fuzz_target};
use turnwise_fuzz::files::reads_and_writes;

fuzz_target!(|bytes: &[u8]| -> Corpus {
    if reads_and_writes(bytes, Syntax::Json) { Corpus::Keep } else { Corpus::Reject }
});
