//! A/B experiments, which give each conversation one variant for good.

use super::bundle::Node;
use super::state::State;
use crate::dialect::turing::file::filled;
use crate::dialect::turing::java;

/// The node's `aiInstruction` in this conversation.
pub fn instruction<'b>(node: Node<'b>, state: &State) -> Option<&'b str> {
    let variant = node.step.text("nodeExperimentKey").and_then(|experiment| {
        let variants = node.step.rows("nodeVariants").map(|variant| (variant, filled(variant, "weight")));
        filled(assigned(variants, state, experiment)?, "aiInstruction")
    });
    variant.or(node.step.text("aiInstruction"))
}

/// Of variants with their weights as written.
pub fn assigned<'w, T>(
    variants: impl Iterator<Item = (T, Option<&'w str>)>,
    state: &State,
    experiment: &str,
) -> Option<T> {
    let weight = |text: Option<&str>| text.and_then(|text| text.parse::<f64>().ok()).map_or(0, |it| it as i32).max(0);
    let variants: Vec<(T, i64)> = variants.map(|(variant, text)| (variant, weight(text).into())).collect();
    let hash = i64::from(java::hash_code(&format!("{}:{experiment}", state.conversation_id)));
    let total: i64 = variants.iter().map(|(_, weight)| weight).sum();
    let is_even = total == 0;
    let mut bucket = hash.checked_rem_euclid(if is_even { variants.len() as i64 } else { total })?;
    variants.into_iter().find_map(|(variant, weight)| {
        bucket -= if is_even { 1 } else { weight };
        (bucket < 0).then_some(variant)
    })
}
