//! Which lines of an account are listed.

use crate::ui::words::matches;
use crate::worker::{Account, Holder, Loss};
use flow_core::convert::Fate;

#[derive(Clone, Debug, PartialEq)]
pub enum Pick {
    Fate(Fate),
    /// What nodes became.
    Sort(String),
}

impl Pick {
    pub fn all(account: &Account) -> Vec<Self> {
        let has_unmapped = account.reasons.iter().any(|reason| reason.fate == Fate::Unmapped);
        let fates = Fate::ALL.into_iter().filter(|fate| has_unmapped || *fate != Fate::Unmapped).map(Self::Fate);
        let sorts = account.sorts.iter().filter(|(sort, _)| Fate::ALL.iter().all(|fate| fate.label() != sort));
        fates.chain(sorts.map(|(sort, _)| Self::Sort(sort.clone()))).collect()
    }

    pub fn label(&self) -> &str {
        match self {
            Self::Fate(fate) => fate.label(),
            Self::Sort(sort) => sort,
        }
    }

    pub fn takes_node(&self, holder: &Holder) -> bool {
        holder.is_node
            && match self {
                Self::Fate(fate) => holder.fate == *fate,
                Self::Sort(sort) => holder.sort.as_ref() == Some(sort),
            }
    }

    pub fn takes_loss(&self, account: &Account, holder: &Holder, loss: &Loss) -> bool {
        match self {
            Self::Fate(fate) => account.reasons[loss.reason].fate == *fate,
            Self::Sort(_) => self.takes_node(holder),
        }
    }
}

/// By indices into the account.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Line {
    Holder(usize),
    /// A holder, and one of its losses.
    Loss(usize, usize),
    /// A reason, and how many places are left of it by the filter.
    Reason(usize, usize),
    /// As `Loss`, under its reason.
    Place(usize, usize),
}

pub struct Filter<'a> {
    pub account: &'a Account,
    pub pick: Option<&'a Pick>,
    pub query: &'a str,
}

impl Filter<'_> {
    fn finds(&self, holder: &Holder, more: [&str; 2]) -> bool {
        self.query.is_empty()
            || matches(self.query, &[&holder.label, holder.became.as_deref().unwrap_or_default(), more[0], more[1]])
    }

    fn losses(&self, holder: &Holder) -> Vec<usize> {
        let is_kept = |loss: &Loss| {
            self.pick.is_none_or(|pick| pick.takes_loss(self.account, holder, loss))
                && self.finds(holder, [&loss.label, &self.account.reasons[loss.reason].text])
        };
        (0..holder.losses.len()).filter(|index| is_kept(&holder.losses[*index])).collect()
    }

    /// A node that lost nothing is listed only when it is asked for.
    pub fn by_node(&self) -> Vec<Line> {
        let mut lines = Vec::new();
        for (index, holder) in self.account.holders.iter().enumerate() {
            let losses = self.losses(holder);
            let is_asked_for = self.pick.map_or(holder.is_node && !self.query.is_empty(), |it| it.takes_node(holder));
            if !losses.is_empty() || is_asked_for && self.finds(holder, ["", ""]) {
                lines.push(Line::Holder(index));
                lines.extend(losses.into_iter().map(|loss| Line::Loss(index, loss)));
            }
        }
        lines
    }

    pub fn by_reason(&self, unfolded: Option<&str>) -> Vec<Line> {
        let mut places = vec![Vec::new(); self.account.reasons.len()];
        for (index, holder) in self.account.holders.iter().enumerate() {
            for loss in self.losses(holder) {
                places[holder.losses[loss].reason].push(Line::Place(index, loss));
            }
        }
        let mut lines = Vec::new();
        for (reason, places) in places.into_iter().enumerate().filter(|(_, places)| !places.is_empty()) {
            lines.push(Line::Reason(reason, places.len()));
            if unfolded == Some(&self.account.reasons[reason].text) {
                lines.extend(places);
            }
        }
        lines
    }
}
