//! Where an optimised build is cut. What only one of these functions leads to is left out of the first load, and
//! calling the function fetches it. Other builds are in one piece.

use super::Parts;
use leptos::prelude::AnyView;
pub use wasm_split_helpers::SplitLoaderError as NotFetched;

macro_rules! split {
    ($name:ident: $type:ty = $value:expr) => {
        #[cfg(feature = "split")]
        #[wasm_split_helpers::wasm_split($name, fallible)]
        pub fn $name() -> Result<$type, NotFetched> {
            Ok($value)
        }

        #[cfg(not(feature = "split"))]
        pub async fn $name() -> Result<$type, NotFetched> {
            Ok($value)
        }
    };
}

struct Fetched;

impl Parts for Fetched {}

split!(parts: &'static dyn Parts = &Fetched);
split!(home: fn(&[&str]) -> AnyView = crate::home::page);
split!(worker: fn() = crate::worker::serve);
