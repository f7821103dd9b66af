//! A playbook's file, which is then written out again and run.

#![no_main]

use flow_core::playbook::{self, engine};
use libfuzzer_sys::{fuzz_mutator, fuzz_target};
use serde_json::json;
use turnwise_fuzz::{chance, mutation, refusal_has_a_place, talk};

fuzz_target!(|text: &str| {
    match playbook::read(text) {
        Ok(read) => {
            let chance = &mut chance(text);
            let written = if chance.bool() { read.to_yaml_string() } else { read.to_json_string() };
            let again = playbook::read(&written).unwrap_or_else(|error| panic!("{error}\n{written}"));
            // As data, since `-0` is written as `0`. The text then shows that the order is kept.
            assert_eq!(json!(again), json!(read));
            assert_eq!(again.to_yaml_string(), read.to_yaml_string());
            talk::converses(&engine::program(read), chance);
        }
        Err(error) => error.0.iter().for_each(|refusal| refusal_has_a_place(text, refusal)),
    }
});

fuzz_mutator!(|bytes: &mut [u8], size: usize, most: usize, seed: u32| { mutation::mutate(bytes, size, most, seed) });
