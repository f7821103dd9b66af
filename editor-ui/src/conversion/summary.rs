//! The totals of a conversion, and its chief reasons.

use super::lines::{Filter, Line};
use super::tinting::{sign, tone};
use crate::ui::{prose, words};
use crate::worker::Account;
use flow_core::convert::{Fate, Subject, Tally, Totals};
use leptos::prelude::*;

const MOST_REASONS: usize = 40;

pub fn totals(totals: Totals) -> AnyView {
    let has_unmapped = totals.rows().iter().any(|(_, tally)| tally.unmapped > 0);
    let fates = &Fate::ALL[..if has_unmapped { 4 } else { 3 }];
    let row = |(subject, tally): (Subject, Tally)| {
        let cell = |&fate| {
            let count = tally.of(fate);
            view! { <td data-tone={(count > 0).then(|| tone(fate).name())}>{count}</td> }
        };
        let name = words::capitalised(&format!("{}s", subject.noun()));
        view! { <tr><th scope="row">{name}</th>{fates.iter().map(cell).collect_view()}</tr> }
    };
    let heads = fates.iter().map(|fate| view! { <th scope="col">{fate.label()}</th> }).collect_view();
    view! {
        <table class="conversion-totals" aria-label="Totals">
            <thead><tr><td />{heads}</tr></thead>
            <tbody>{totals.rows().into_iter().map(row).collect_view()}</tbody>
        </table>
    }
    .into_any()
}

/// For the Export dialog. `review` leads to the whole report, if this page can show it.
pub fn summary(account: &Account, review: AnyView) -> AnyView {
    let row = |line| {
        let Line::Reason(index, count) = line else { return None };
        let reason = account.reasons.get(index)?;
        Some(
            view! { <li>{sign(reason.fate)}<span>{prose(&reason.text)}</span><small>{words::count(count, "place")}</small></li> },
        )
    };
    let lines = Filter { account, pick: None, query: "" }.by_reason(None);
    let more = lines.len().saturating_sub(MOST_REASONS);
    let reasons = (!lines.is_empty()).then(|| {
        view! {
            <ul tabindex="0" aria-label="What is approximated or dropped">
                {lines.into_iter().take(MOST_REASONS).filter_map(row).collect_view()}
                {(more > 0).then(|| view! { <li>{format!("And {more} more")}</li> })}
            </ul>
        }
    });
    view! { <section class="conversion-summary" aria-label="Coverage"><header>{totals(account.totals)}{review}</header>{reasons}</section> }
        .into_any()
}
