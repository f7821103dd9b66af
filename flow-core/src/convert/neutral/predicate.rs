//! Tests of variables that need no model.

use super::Reading;

#[derive(Clone, Debug, PartialEq)]
pub enum Test {
    /// It has a value that is not empty or false.
    Filled(Reading),
    Compare(Reading, Relation, Literal),
    /// Equal to the text, whatever the letter case.
    Like(Reading, String),
    Contains(Reading, String),
    Not(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Relation {
    Equal,
    Unequal,
    Less,
    AtMost,
    Greater,
    AtLeast,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Literal {
    Text(String),
    Number(f64),
    Bool(bool),
}

impl Relation {
    pub fn sign(self) -> &'static str {
        ["==", "!=", "<", "<=", ">", ">="][self as usize]
    }

    /// With its two sides swapped.
    pub fn mirrored(self) -> Self {
        [Self::Equal, Self::Unequal, Self::Greater, Self::AtLeast, Self::Less, Self::AtMost][self as usize]
    }

    fn words(self) -> &'static str {
        ["is", "is not", "is less than", "is at most", "is more than", "is at least"][self as usize]
    }
}

impl Test {
    pub fn negated(self) -> Self {
        match self {
            Self::Not(test) => *test,
            Self::Compare(reading, Relation::Equal, value) => Self::Compare(reading, Relation::Unequal, value),
            Self::Compare(reading, Relation::Unequal, value) => Self::Compare(reading, Relation::Equal, value),
            test => Self::Not(test.into()),
        }
    }

    pub fn readings(&self) -> Vec<&Reading> {
        match self {
            Self::Filled(one) | Self::Compare(one, ..) | Self::Like(one, _) | Self::Contains(one, _) => vec![one],
            Self::Not(test) => test.readings(),
            Self::All(tests) | Self::Any(tests) => tests.iter().flat_map(Self::readings).collect(),
        }
    }

    /// The variable and the text, if it only asks whether they are the same.
    pub fn as_option(&self) -> Option<(&Reading, &str)> {
        match self {
            Self::Like(reading, text) | Self::Compare(reading, Relation::Equal, Literal::Text(text)) => {
                Some((reading, text))
            }
            _ => None,
        }
    }

    /// Each of `tests` as `write` has it, in brackets where it has parts of its own.
    pub fn joined(tests: &[Self], joiner: &str, mut write: impl FnMut(&Self) -> String) -> String {
        let part = |test: &Self| match test {
            Self::All(_) | Self::Any(_) => format!("({})", write(test)),
            _ => write(test),
        };
        tests.iter().map(part).collect::<Vec<_>>().join(joiner)
    }

    /// For a model or a person to read.
    pub fn prose(&self) -> String {
        let named = |reading: &Reading| format!("`{}`", reading.dotted(&reading.name));
        match self {
            Self::Filled(reading) => format!("{} has a value", named(reading)),
            Self::Compare(reading, relation, value) => {
                let value = match value {
                    Literal::Text(text) => format!("“{text}”"),
                    Literal::Number(number) => number.to_string(),
                    Literal::Bool(value) => value.to_string(),
                };
                format!("{} {} {value}", named(reading), relation.words())
            }
            Self::Like(reading, text) => format!("{} is “{text}”", named(reading)),
            Self::Contains(reading, text) => format!("{} contains “{text}”", named(reading)),
            Self::Not(test) => match &**test {
                Self::Filled(reading) => format!("{} has no value", named(reading)),
                test => format!("it is not so that ({})", test.prose()),
            },
            Self::All(tests) => Self::joined(tests, " and ", Self::prose),
            Self::Any(tests) => Self::joined(tests, " or ", Self::prose),
        }
    }
}
