//! Files that come inside JSON. Parsing such a body takes several times its size, so they are measured before that.

use super::MAX_BATCH_BYTES;
use crate::http::error::{ApiError, ApiResult};
use flow_core::exchange::Checkout;
use flow_core::limits::{Excess, MAX_FILE_BYTES, MAX_VALUES};
use flow_core::sync::Batch;
use flow_core::syntax::{self, ReadError};
use serde::de::{DeserializeOwned, IgnoredAny, Visitor};
use serde::{Deserialize, Deserializer};
use std::fmt;

/// A body that may hold whole files.
pub trait Carrier: DeserializeOwned + Send + 'static {
    const MAX_BYTES: usize = MAX_BATCH_BYTES;
    /// Only the parts that have a limit, and of those only their measures.
    type Outline: DeserializeOwned;

    fn admit(outline: Self::Outline) -> ApiResult<()>;
}

/// What is wrong with it in any other way is left for the parser to say.
pub fn admit_carried<T: Carrier>(body: &[u8]) -> ApiResult<()> {
    serde_json::from_slice(body).map_or(Ok(()), T::admit)
}

/// A flow file that has been counted, and not kept.
pub struct Measured {
    pub bytes: usize,
    pub admission: Result<(), ReadError>,
}

impl<'de> Deserialize<'de> for Measured {
    fn deserialize<D: Deserializer<'de>>(json: D) -> Result<Self, D::Error> {
        struct Measuring;
        impl Visitor<'_> for Measuring {
            type Value = Measured;

            fn expecting(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
                out.write_str("a file's text")
            }

            fn visit_str<E>(self, text: &str) -> Result<Measured, E> {
                Ok(Measured { bytes: text.len(), admission: syntax::admit(text) })
            }
        }
        json.deserialize_str(Measuring)
    }
}

#[derive(Deserialize)]
pub struct CheckoutOutline {
    flow: Measured,
}

impl Carrier for Checkout {
    type Outline = CheckoutOutline;

    fn admit(outline: CheckoutOutline) -> ApiResult<()> {
        Ok(outline.flow.admission?)
    }
}

#[derive(Deserialize)]
pub struct BatchOutline {
    edits: Vec<EditOutline>,
}

#[derive(Deserialize)]
struct EditOutline {
    insert: Option<Insertion>,
    replace: Option<Box<Replacement>>,
}

#[derive(Deserialize)]
struct Insertion {
    rows: Vec<IgnoredAny>,
}

#[derive(Deserialize)]
struct Replacement {
    new: Snapshot,
}

#[derive(Deserialize)]
struct Snapshot {
    source: Source,
}

#[derive(Deserialize)]
struct Source {
    text: Measured,
}

impl Carrier for Batch {
    type Outline = BatchOutline;

    fn admit(outline: BatchOutline) -> ApiResult<()> {
        for EditOutline { insert, replace } in outline.edits {
            replace.map_or(Ok(()), |it| it.new.source.text.admission)?;
            if insert.is_some_and(|it| it.rows.len() > MAX_VALUES) {
                return Err(ApiError::Outgrown(Excess::Values));
            }
        }
        Ok(())
    }
}

/// Follows JSON as it arrives, so that a text which no file could hold need not be kept to its end.
#[derive(Default)]
pub struct LongestText {
    place: Place,
    /// Of the latest text. An escape counts as one, which is the least that it can stand for.
    bytes: usize,
}

#[derive(Clone, Copy, Default)]
enum Place {
    #[default]
    Outside,
    InText,
    AfterBackslash,
    /// With so many still to come.
    InHexDigits(u8),
}

impl LongestText {
    pub fn follow(&mut self, part: &[u8]) -> ApiResult<()> {
        for byte in part {
            (self.place, self.bytes) = match (self.place, byte) {
                (Place::InText, b'"') => (Place::Outside, 0),
                (Place::InText, b'\\') => (Place::AfterBackslash, self.bytes),
                (Place::AfterBackslash, b'u') => (Place::InHexDigits(4), self.bytes),
                (Place::InText | Place::AfterBackslash | Place::InHexDigits(..2), _) => (Place::InText, self.bytes + 1),
                (Place::InHexDigits(left), _) => (Place::InHexDigits(left - 1), self.bytes),
                (Place::Outside, b'"') => (Place::InText, 0),
                (Place::Outside, _) => continue,
            };
            if self.bytes > MAX_FILE_BYTES {
                return Err(Excess::Bytes.at("", 0).into());
            }
        }
        Ok(())
    }
}
