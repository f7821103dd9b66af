//! A text box reports every line break as `\n`, whatever it was given.

pub fn normalise(text: &str) -> String {
    text.replace("\r\n", "\n").replace('\r', "\n")
}

/// For lines that were pasted where one belongs.
pub fn join(text: &str) -> String {
    text.split('\n').filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
}

/// `typed`, with each break that it kept from `old` spelt as it was there, and new ones like the first.
pub fn restore(old: &str, typed: &str) -> String {
    let shown = normalise(old);
    let breaks = breaks_of(old);
    let (was, now) = (shown.as_bytes(), typed.as_bytes());
    let count = |bytes: &[u8]| bytes.iter().filter(|byte| **byte == b'\n').count();
    let prefix = was.iter().zip(now).take_while(|(a, b)| a == b).count();
    let suffix = was[prefix..].iter().rev().zip(now[prefix..].iter().rev()).take_while(|(a, b)| a == b).count();
    let (kept, at_end) = (count(&was[..was.len() - suffix]), count(&was[was.len() - suffix..]));
    let fresh = breaks.first().copied().filter(|first| *first != "\r").unwrap_or("\n");
    let leading = breaks[..kept].iter().copied().chain(std::iter::repeat(fresh)).take(count(now) - at_end);
    let mut spellings = leading.chain(breaks[kept..].iter().copied());

    let mut restored = String::with_capacity(typed.len());
    for line in typed.split('\n') {
        restored.push_str(line);
        match spellings.next() {
            // The two would read as one break.
            Some("\n") if restored.ends_with('\r') => restored.push_str("\r\n"),
            spelling => restored.push_str(spelling.unwrap_or_default()),
        }
    }
    restored
}

fn breaks_of(text: &str) -> Vec<&'static str> {
    let spelling = |(index, found): (usize, &str)| match found {
        "\r" if text[index..].starts_with("\r\n") => Some("\r\n"),
        "\r" => Some("\r"),
        _ => (!text[..index].ends_with('\r')).then_some("\n"),
    };
    text.match_indices(['\r', '\n']).filter_map(spelling).collect()
}
