//! How JSON spells text.

/// Where each character of a string stands in its spelling.
#[derive(Default)]
pub struct Escapes {
    /// The offsets just after each escape, in the value and in the spelling.
    ends: Vec<(u32, u32)>,
}

impl Escapes {
    /// `spelling` is what stands between the quotes of a valid string.
    pub fn of(spelling: &str, value: &str) -> Self {
        let (mut ends, mut in_value, mut in_spelling) = (Vec::new(), 0, 0);
        let bytes = spelling.as_bytes();
        while let Some(plain) = bytes.get(in_spelling..).and_then(|rest| rest.iter().position(|&byte| byte == b'\\')) {
            let Some(meant) = value.get(in_value + plain..).and_then(|rest| rest.chars().next()) else { break };
            let is_numeric = bytes.get(in_spelling + plain + 1) == Some(&b'u');
            in_spelling += plain + if is_numeric { 6 * meant.len_utf16() } else { 2 };
            in_value += plain + meant.len_utf8();
            ends.push((in_value as u32, in_spelling as u32));
        }
        Self { ends }
    }

    /// Notes the offsets just after the next escape.
    pub fn add(&mut self, in_value: usize, in_spelling: usize) {
        self.ends.push((in_value as u32, in_spelling as u32));
    }

    pub fn offset_in_spelling(&self, offset: usize) -> usize {
        let passed = self.ends.partition_point(|&(in_value, _)| in_value as usize <= offset);
        let (in_value, in_spelling) = self.ends[..passed].last().copied().unwrap_or_default();
        offset + (in_spelling - in_value) as usize
    }
}

/// Writes the inside of a string, with only what must be escaped escaped.
pub(super) fn escape(out: &mut String, text: &str) {
    if !text.bytes().any(|byte| matches!(byte, b'"' | b'\\' | ..b' ')) {
        return out.push_str(text);
    }
    let quoted = serde_json::to_string(text).unwrap_or_else(|_| "\"\"".into());
    out.push_str(&quoted[1..quoted.len() - 1]);
}
