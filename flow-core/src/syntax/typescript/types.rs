//! Passing over types, which mean nothing when a module runs.

use super::invalid;
use super::module::Parser;
use super::tokens::Kind;
use crate::syntax::Fault;

impl Parser<'_> {
    pub fn skip_type(&mut self) -> Result<(), Fault> {
        // How many `extends` still wait for their `:`.
        let mut conditions = 0_usize;
        loop {
            while ["|", "&", "-", "typeof", "keyof", "readonly", "infer"].contains(&self.tokens.written) {
                self.tokens.advance()?;
            }
            let first = self.tokens.written;
            match self.tokens.kind {
                Kind::Word | Kind::Text | Kind::Number => self.skip_in_type()?,
                _ if ["(", "[", "{"].contains(&first) => self.skip_brackets()?,
                _ => return Err(self.unexpected("a type")),
            }
            loop {
                match self.tokens.written {
                    "(" if first == "import" => self.skip_brackets()?,
                    "[" | "<" if !self.tokens.starts_line() => self.skip_brackets()?,
                    "." => self.tokens.advance().and_then(|_| self.word()).map(drop)?,
                    _ => break,
                }
            }
            match self.tokens.written {
                "|" | "&" => {}
                "=>" if first == "(" => {}
                "extends" => conditions += 1,
                "?" if conditions > 0 => {}
                ":" if conditions > 0 => conditions -= 1,
                _ => return Ok(()),
            }
            self.tokens.advance()?;
        }
    }

    /// From an opening bracket to just after the one that closes it.
    pub fn skip_brackets(&mut self) -> Result<(), Fault> {
        let (start, mut depth) = (self.tokens.start, 0_usize);
        loop {
            match self.tokens.written {
                "(" | "[" | "{" | "<" => depth += 1,
                ")" | "]" | "}" | ">" => depth = depth.saturating_sub(1),
                "" => return Err(invalid(start, "this bracket is never closed")),
                _ => {}
            }
            self.skip_in_type()?;
            if depth == 0 {
                return Ok(());
            }
        }
    }

    /// A constant that a type names must stay, even if the flow no longer uses it.
    fn skip_in_type(&mut self) -> Result<(), Fault> {
        let word = self.tokens.advance()?;
        self.module.mention(word);
        Ok(())
    }
}
