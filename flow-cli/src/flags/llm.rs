//! The flags that pick a model. Its name is read as plain text, since clap would print a value that it refused.

use super::filled;
use crate::failure::{Failure, Outcome};
use api_server::{Model, ModelError, ModelPatience};
use std::time::Duration;

#[derive(clap::Args)]
pub struct ModelFlags {
    /// The model to talk to, such as openai/gpt-5.1, ollama/llama3.2 or vllm/NAME@http://host:8000/v1
    #[arg(long, env = "TURNWISE_LLM", value_name = "MODEL", hide_env_values = true)]
    llm: Option<String>,
    /// How long to wait for the model's first word
    #[arg(long, env = "TURNWISE_LLM_TIMEOUT", value_name = "SECONDS", default_value_t = 60)]
    #[arg(value_parser = clap::value_parser!(u64).range(1..=3600))]
    llm_timeout: u64,
}

impl ModelFlags {
    pub async fn model(&self) -> Outcome<Option<Model>> {
        let Some(name) = filled(self.llm.clone()) else { return Ok(None) };
        let patience = ModelPatience::of(Duration::from_secs(self.llm_timeout));
        Model::named(&name, |variable| std::env::var(variable).ok(), patience).await.map(Some).map_err(
            |why| match why {
                ModelError::Client => Failure::Fault(why.to_string()),
                _ => Failure::Usage(why.to_string()),
            },
        )
    }
}
