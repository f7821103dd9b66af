//! How many requests a server takes from each caller.

use api_server::limits::Allowances;

#[derive(clap::Args)]
pub struct RateFlags {
    /// Requests a minute for each person or token; 0 is no limit
    #[arg(long, env = "TURNWISE_RATE_LIMIT", value_name = "N", default_value_t = Allowances::default().requests)]
    rate_limit: u32,
    /// Of those, how many may send a large file or go over a large flow
    #[arg(long, env = "TURNWISE_HEAVY_RATE_LIMIT", value_name = "N", default_value_t = Allowances::default().heavy)]
    heavy_rate_limit: u32,
    /// Requests a minute from each address that has not signed in
    #[arg(long, env = "TURNWISE_STRANGER_RATE_LIMIT", value_name = "N", default_value_t = Allowances::default().strangers)]
    stranger_rate_limit: u32,
}

impl RateFlags {
    pub fn allowances(&self) -> Allowances {
        let (requests, heavy, strangers) = (self.rate_limit, self.heavy_rate_limit, self.stranger_rate_limit);
        Allowances { requests, heavy, strangers, ..Allowances::default() }
    }
}
