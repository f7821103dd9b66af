//! Numbers, times and messages as people read them.

pub use flow_core::words::{capitalised, counted as count};

/// Such as "2 hours ago".
pub fn since(moment: flow_core::team::Time) -> String {
    ago(js_sys::Date::now() as i64 - moment)
}

fn ago(milliseconds: i64) -> String {
    const UNITS: [(i64, &str); 6] =
        [(525_600, "year"), (43_200, "month"), (10_080, "week"), (1_440, "day"), (60, "hour"), (1, "minute")];
    let minutes = milliseconds / 60_000;
    match UNITS.into_iter().find(|(length, _)| minutes >= *length) {
        Some((length, unit)) => format!("{} ago", count((minutes / length) as usize, unit)),
        None => "just now".into(),
    }
}

/// Whether every word of `query` is in one of `texts`, in any letter case.
pub fn matches(query: &str, texts: &[&str]) -> bool {
    let text = texts.join("\n").to_lowercase();
    query.to_lowercase().split_whitespace().all(|word| text.contains(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_use_the_largest_unit_and_forgive_a_slow_clock() {
        let times = [-5, 0, 1, 119, 3000, 600_000].map(|minutes| ago(minutes * 60_000));
        assert_eq!(times, ["just now", "just now", "1 minute ago", "1 hour ago", "2 days ago", "1 year ago"]);
    }

    #[test]
    fn search_takes_words_in_any_order_case_and_script() {
        assert!(matches(" ЗАКАЗ  yaml", &["Новый заказ", "order.yaml"]));
        assert!(!matches("заказ json", &["Новый заказ", "order.yaml"]));
    }
}
