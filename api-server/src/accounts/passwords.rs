//! Argon2id, away from the threads that answer requests.

use crate::drafts::heavy;
use crate::http::error::{ApiError, ApiResult};
use argon2::Argon2;
use argon2::password_hash::{PasswordHasher, PasswordVerifier};
use flow_core::team::{MAX_PASSWORD_CHARS, MIN_PASSWORD_CHARS};
use std::sync::Arc;
use tokio::sync::Semaphore;
use unicode_normalization::UnicodeNormalization;

/// Each takes a core and 19 MB.
const AT_ONCE: usize = 2;

pub struct Passwords {
    turns: Arc<Semaphore>,
}

impl Passwords {
    pub fn new() -> Self {
        Self { turns: Semaphore::new(AT_ONCE).into() }
    }

    /// What to store for a new password, unless it is too short or too long.
    pub async fn hash(&self, password: &str) -> ApiResult<String> {
        if !(MIN_PASSWORD_CHARS..=MAX_PASSWORD_CHARS).contains(&password.chars().count()) {
            return Err(ApiError::BadRequest(format!(
                "Choose a password of {MIN_PASSWORD_CHARS} to {MAX_PASSWORD_CHARS} characters."
            )));
        }
        let mut salt = [0; 16];
        getrandom::fill(&mut salt).map_err(ApiError::internal)?;
        let hash = move |password: &[u8]| Argon2::default().hash_password_with_salt(password, &salt);
        Ok(self.in_turn(password, hash).await?.map_err(ApiError::internal)?.to_string())
    }

    /// Without a hash it does the same work, so that the time taken does not tell which names exist.
    pub async fn matches(&self, password: &str, hash: Option<String>) -> ApiResult<bool> {
        let verify = move |password: &[u8]| match hash {
            Some(hash) => Argon2::default().verify_password(password, hash.as_str()).is_ok(),
            None => {
                _ = std::hint::black_box(Argon2::default().hash_password_with_salt(password, &[0; 16]));
                false
            }
        };
        self.in_turn(password, verify).await
    }

    async fn in_turn<T: Send + 'static>(
        &self,
        password: &str,
        work: impl FnOnce(&[u8]) -> T + Send + 'static,
    ) -> ApiResult<T> {
        // Keyboards differ in how they spell an accent.
        let password: String = password.nfkc().collect();
        let turn = self.turns.clone().acquire_owned().await.map_err(ApiError::internal)?;
        heavy(move || {
            // The work goes on if the caller hangs up, so it is the work that holds the turn.
            let _turn = turn;
            work(password.as_bytes())
        })
        .await
    }
}
