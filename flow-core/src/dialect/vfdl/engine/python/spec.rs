//! The format after a placeholder's colon, as in `>4` or `,.2f`.

use super::numbers::{self, Digits};
use super::repr::text;
use crate::limits::MAX_VALUE_BYTES;
use crate::run::Json;

pub struct Spec {
    fill: Option<char>,
    align: Option<char>,
    pub sign: Option<char>,
    /// `z`: a negative zero loses its sign.
    pub drops_zeros_sign: bool,
    /// `#`
    pub is_alternate: bool,
    pads_with_zeros: bool,
    width: usize,
    pub separator: Option<char>,
    pub precision: Option<usize>,
    pub kind: Option<char>,
}

/// None where Python raises.
pub fn apply(value: &Json, format: &str) -> Option<String> {
    if format.is_empty() {
        return Some(text(value));
    }
    let spec = Spec::parse(format)?;
    let digits = match value {
        Json::String(text) => return spec.text(text),
        Json::Bool(flag) => numbers::integer(i128::from(*flag), &spec),
        Json::Number(number) => match number.as_i128() {
            Some(whole) => numbers::integer(whole, &spec),
            None => numbers::float(number.as_f64()?, &spec),
        },
        Json::Null | Json::Array(_) | Json::Object(_) => None,
    };
    digits.map(|digits| spec.number(digits))
}

struct Reader<'t>(&'t str);

impl Reader<'_> {
    fn one_of(&mut self, letters: &str) -> Option<char> {
        let letter = self.0.chars().next().filter(|letter| letters.contains(*letter))?;
        self.0 = &self.0[1..];
        Some(letter)
    }

    fn digits(&mut self) -> &str {
        let digits;
        (digits, self.0) = self.0.split_at(self.0.bytes().take_while(u8::is_ascii_digit).count());
        digits
    }
}

impl Spec {
    fn parse(format: &str) -> Option<Self> {
        const ALIGNMENTS: &str = "<>=^";
        let mut letters = format.chars();
        let fill = letters.next().filter(|_| letters.as_str().starts_with(|c| ALIGNMENTS.contains(c)));
        let mut rest = Reader(if fill.is_some() { letters.as_str() } else { format });
        let spec = Self {
            fill,
            align: rest.one_of(ALIGNMENTS),
            sign: rest.one_of("+- "),
            drops_zeros_sign: rest.one_of("z").is_some(),
            is_alternate: rest.one_of("#").is_some(),
            pads_with_zeros: fill.is_none() && rest.one_of("0").is_some(),
            width: format!("0{}", rest.digits()).parse().ok().filter(|width| *width <= MAX_VALUE_BYTES)?,
            separator: rest.one_of(",_"),
            precision: if rest.one_of(".").is_some() { Some(rest.digits().parse().ok()?) } else { None },
            kind: rest.one_of("bcdeEfFgGnosxX%"),
        };
        rest.0.is_empty().then_some(spec)
    }

    fn fill(&self) -> char {
        self.fill.unwrap_or(if self.pads_with_zeros { '0' } else { ' ' })
    }

    fn text(&self, text: &str) -> Option<String> {
        let is_for_numbers = self.sign.or(self.separator).is_some() || self.drops_zeros_sign || self.is_alternate;
        let fits = !is_for_numbers && self.align != Some('=') && matches!(self.kind, None | Some('s'));
        let text: String = text.chars().take(self.precision.unwrap_or(usize::MAX)).collect();
        fits.then(|| self.pad("", &text, self.align.unwrap_or('<')))
    }

    fn number(&self, Digits { is_negative, prefix, whole, rest, group }: Digits) -> String {
        let align = self.align.unwrap_or(if self.pads_with_zeros { '=' } else { '>' });
        let sign = if is_negative { Some('-') } else { self.sign.filter(|sign| *sign != '-') };
        let lead: String = sign.into_iter().chain(prefix.chars()).collect();
        // Zeros that pad the digits are grouped with them.
        let is_padded = align == '=' && self.fill() == '0' && !whole.is_empty();
        let least = if is_padded { self.width.saturating_sub(lead.len() + rest.len()) } else { 0 };
        let (mut digits, mut grouped, mut count) = (whole.chars().rev().peekable(), Vec::new(), 0);
        while digits.peek().is_some() || grouped.len() < least {
            grouped.extend(self.separator.filter(|_| count > 0 && count % group == 0));
            grouped.push(digits.next().unwrap_or('0'));
            count += 1;
        }
        self.pad(&lead, &(grouped.into_iter().rev().collect::<String>() + &rest), align)
    }

    fn pad(&self, lead: &str, body: &str, align: char) -> String {
        let room = self.width.saturating_sub(lead.len() + body.chars().count());
        let fill = |count| self.fill().to_string().repeat(count);
        match align {
            '<' => format!("{lead}{body}{}", fill(room)),
            '^' => format!("{}{lead}{body}{}", fill(room / 2), fill(room.div_ceil(2))),
            '=' => format!("{lead}{}{body}", fill(room)),
            _ => format!("{}{lead}{body}", fill(room)),
        }
    }
}
