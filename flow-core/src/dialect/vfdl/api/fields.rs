//! Defaults, and values as Pydantic takes them.

use crate::dialect::pydantic::bool_of;
use crate::run::Json;
use crate::tree::Value;
use serde::de::Error;
use serde::{Deserialize, Deserializer};

pub fn first_version() -> String {
    "1.0.0".into()
}

pub fn string() -> String {
    "string".into()
}

pub fn flag<'de, D: Deserializer<'de>>(from: D) -> Result<bool, D::Error> {
    bool_of(&Value::of(&Json::deserialize(from)?)).ok_or_else(|| Error::custom("expected true or false"))
}

pub fn whole_number<'de, D: Deserializer<'de>>(from: D) -> Result<Option<i64>, D::Error> {
    let number = match Json::deserialize(from)? {
        Json::Null => return Ok(None),
        Json::Bool(flag) => Some(f64::from(flag)),
        Json::String(text) => text.trim().replace('_', "").parse().ok(),
        other => other.as_f64(),
    };
    number.map(|number| Some(number as i64)).ok_or_else(|| Error::custom("expected a whole number"))
}

/// A map that keeps its order.
pub mod ordered {
    use crate::run::Variables;
    use indexmap::IndexMap;
    use serde::de::{DeserializeOwned, Error};
    use serde::{Deserialize, Deserializer, Serialize, Serializer};

    pub fn serialize<S: Serializer>(map: &IndexMap<String, impl Serialize>, to: S) -> Result<S::Ok, S::Error> {
        to.collect_map(map)
    }

    pub fn deserialize<'de, D: Deserializer<'de>, T: DeserializeOwned>(
        from: D,
    ) -> Result<IndexMap<String, T>, D::Error> {
        let entry = |(name, value)| Ok((name, serde_json::from_value(value).map_err(D::Error::custom)?));
        Variables::deserialize(from)?.into_iter().map(entry).collect()
    }
}
