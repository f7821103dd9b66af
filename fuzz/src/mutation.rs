//! Changing bytes mostly breaks a file's syntax. Half of the time this changes its data, to reach what lies beyond.

use fastrand::Rng;
use flow_core::syntax;
use libfuzzer_sys::fuzzer_mutate;
use serde_json::{Value as Json, json};

pub fn mutate(bytes: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
    let mut chance = Rng::with_seed(seed.into());
    let changed = chance.bool().then(|| with_other_data(&bytes[..size], &mut chance)).flatten();
    match changed.filter(|text| text.len() <= most) {
        Some(text) => {
            bytes[..text.len()].copy_from_slice(text.as_bytes());
            text.len()
        }
        None => fuzzer_mutate(bytes, size, most),
    }
}

fn with_other_data(bytes: &[u8], chance: &mut Rng) -> Option<String> {
    let as_yaml = || Some(syntax::read(str::from_utf8(bytes).ok()?, &[]).ok()?.1.root().to_json());
    let mut data: Json = serde_json::from_slice(bytes).ok().or_else(as_yaml)?;
    let other = any_entry(&mut data, chance).clone();
    let entry = any_entry(&mut data, chance);
    match (chance.u8(..6), entry) {
        (0..3, Json::String(text)) => *text = reworded(text),
        (0..2, Json::Array(items)) if !items.is_empty() => drop(items.remove(chance.usize(..items.len()))),
        (2..4, Json::Array(items)) => items.extend(chance.choice(items.clone())),
        (0..2, Json::Object(entries)) => drop(entries.shift_remove(&chance.choice(entries.keys())?.clone())),
        (2, Json::Object(entries)) => drop(entries.insert(reworded(""), other)),
        (3, Json::Object(entries)) => entries.extend(chance.choice(other.as_object()?.clone())),
        (4, entry) => *entry = other,
        (_, entry) => {
            let odd = json!([null, true, false, 0, -1, 0.5, 1e308, u64::MAX, i64::MIN, "", " ", "é", [], {}, [null]]);
            *entry = chance.choice(odd.as_array()?)?.clone();
        }
    }
    Some(data.to_string())
}

fn any_entry<'d>(data: &'d mut Json, chance: &mut Rng) -> &'d mut Json {
    let mut pointers = Vec::new();
    list_pointers(data, String::new(), &mut pointers);
    data.pointer_mut(&chance.choice(pointers).unwrap()).unwrap()
}

fn list_pointers(data: &Json, pointer: String, all: &mut Vec<String>) {
    for (index, item) in data.as_array().into_iter().flatten().enumerate() {
        list_pointers(item, format!("{pointer}/{index}"), all);
    }
    for (name, entry) in data.as_object().into_iter().flatten() {
        list_pointers(entry, format!("{pointer}/{}", name.replace('~', "~0").replace('/', "~1")), all);
    }
    all.push(pointer);
}

/// By libFuzzer, which knows the dictionary and the words that the code compares with.
fn reworded(text: &str) -> String {
    let (mut bytes, most) = (text.as_bytes().to_vec(), text.len() + 48);
    bytes.resize(most, 0);
    let size = fuzzer_mutate(&mut bytes, text.len(), most);
    String::from_utf8_lossy(&bytes[..size]).into_owned()
}
