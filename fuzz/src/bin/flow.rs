//! Each format's reading of a file's data, and all that is then done with it.

#![no_main]

use flow_core::Document;
use libfuzzer_sys::{Corpus, fuzz_mutator, fuzz_target};
use turnwise_fuzz::{chance, flows, mutation};

fuzz_target!(|bytes: &[u8]| -> Corpus {
    let Ok(document) = &Document::from_bytes(bytes) else { return Corpus::Reject };
    let chance = &mut chance(&document.source().text);
    flows::is_checked(document);
    flows::runs(document, chance);
    match chance.u8(..8) {
        0 => flows::is_drawn(document),
        1 => flows::is_fixed(document),
        2 => flows::has_a_sheet(document),
        3 => flows::has_references(document, chance),
        4 => flows::takes_an_intent(document, chance),
        5 => flows::is_copied(document, chance),
        _ => flows::converts(document, chance),
    }
    Corpus::Keep
});

fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| { mutation::mutate(bytes, size, most, seed) });
