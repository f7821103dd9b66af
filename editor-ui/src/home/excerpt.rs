//! The lines of a refused file around its fault.

/// Characters shown of each line: a minified file is one very long line.
const WIDTH: usize = 72;

#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub number: usize,
    pub text: String,
}

/// Both `line` and `column` count from 1.
pub fn around(text: &str, line: usize, column: usize) -> Vec<Line> {
    let skipped = if column > WIDTH { column - WIDTH / 2 } else { 0 };
    let clip = |(number, text): (usize, &str)| {
        let mut rest = text.chars().skip(skipped);
        let shown: String = rest.by_ref().take(WIDTH).map(|c| if c.is_control() { ' ' } else { c }).collect();
        let before = if skipped > 0 && !text.is_empty() { "…" } else { "" };
        let after = if rest.next().is_some() { "…" } else { "" };
        Line { number, text: format!("{before}{shown}{after}") }
    };
    let first = line.saturating_sub(2).max(1);
    (1..).zip(text.lines()).skip(first - 1).take(line + 3 - first).map(clip).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn shown(text: &str, line: usize, column: usize) -> Vec<String> {
        around(text, line, column).iter().map(|line| format!("{} {}", line.number, line.text)).collect()
    }

    #[test]
    fn shows_two_lines_on_either_side() {
        assert_eq!(shown("a\r\nb\r\nc\r\nd\r\ne\r\nf\r\ng", 4, 1), ["2 b", "3 c", "4 d", "5 e", "6 f"]);
        assert_eq!(shown("a\nb", 1, 1), ["1 a", "2 b"]);
        assert!(shown("", 1, 1).is_empty());
    }

    #[test]
    fn a_long_line_is_cut_around_the_column() {
        let text = format!("{}!{}", "é".repeat(500), "é".repeat(500));
        assert_eq!(shown(&text, 1, 501), [format!("1 …{}!{}…", "é".repeat(35), "é".repeat(36))]);
    }
}
