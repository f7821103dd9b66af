use serde::{Deserialize, Serialize};

/// The identity of one map entry or list item, apart from any id that the file gives it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(feature = "openapi", derive(utoipa::ToSchema))]
#[serde(transparent)]
pub struct Key(pub u64);

impl Key {
    pub const ROOT: Self = Self(0);
    const FIRST_MADE: u64 = 1 << 32;

    /// Whether it came from reading a file rather than from an edit.
    pub fn is_imported(self) -> bool {
        self.0 < Self::FIRST_MADE
    }
}

/// Makes the keys of new entries. Each author seeds its own, so that keys never clash.
#[derive(Clone, Debug)]
pub struct KeyMaker(fastrand::Rng);

impl KeyMaker {
    pub fn seeded(seed: u64) -> Self {
        Self(fastrand::Rng::with_seed(seed))
    }

    /// Above every key that an import gives, and still exact as a JavaScript number.
    pub fn key(&mut self) -> Key {
        Key(self.0.u64(Key::FIRST_MADE..1 << 53))
    }

    /// For ids that a format makes at random.
    pub fn random(&mut self) -> u32 {
        self.0.u32(..)
    }
}
