//! The list of versions as lines: grouped by day, with runs of automatic ones folded.

use flow_core::team::{Occasion, PersonId, Time, Version, VersionNumber};

#[derive(Clone, Debug, PartialEq)]
pub enum Line {
    Day(String),
    Version(Version),
    /// A run of automatic versions, known by the oldest, since newer ones may join it.
    Fold {
        oldest: VersionNumber,
        count: usize,
        authors: Vec<PersonId>,
    },
    Unfolded(Version),
}

impl Line {
    /// Differs whenever the line is drawn differently.
    pub fn key(&self) -> (u8, VersionNumber, String) {
        match self {
            Self::Day(day) => (0, 0, day.clone()),
            Self::Version(version) => (1, version.number, title(version) + &occasion(version)),
            Self::Fold { oldest, count, .. } => (2, *oldest, count.to_string()),
            Self::Unfolded(version) => (3, version.number, String::new()),
        }
    }
}

/// `versions` are newest first. Those that are `marked` are never folded, and nor is the newest.
pub fn lines(
    versions: &[Version],
    marked: &[VersionNumber],
    unfolded: &[VersionNumber],
    day_of: &dyn Fn(Time) -> String,
) -> Vec<Line> {
    let folds = |version: &Version| {
        let is_marked = marked.contains(&version.number) || version.number == versions[0].number;
        matches!(version.occasion, Occasion::Pause | Occasion::Asked) && version.name.is_none() && !is_marked
    };
    let mut lines = Vec::new();
    for day in versions.chunk_by(|one, other| day_of(one.made_at) == day_of(other.made_at)) {
        lines.push(Line::Day(day_of(day[0].made_at)));
        for run in day.chunk_by(|one, other| folds(one) && folds(other)) {
            let [_, .., oldest] = run else {
                lines.extend(run.iter().cloned().map(Line::Version));
                continue;
            };
            let mut authors: Vec<PersonId> = Vec::new();
            for author in run.iter().flat_map(|version| &version.authors) {
                authors.extend((!authors.contains(author)).then(|| author.clone()));
            }
            lines.push(Line::Fold { oldest: oldest.number, count: run.len(), authors });
            if unfolded.contains(&oldest.number) {
                lines.extend(run.iter().cloned().map(Line::Unfolded));
            }
        }
    }
    lines
}

pub fn title(version: &Version) -> String {
    version.name.clone().unwrap_or_else(|| occasion(version))
}

pub fn occasion(version: &Version) -> String {
    match version.occasion {
        Occasion::Import if version.number == 1 => "First version".into(),
        Occasion::Import => "Imported a changed file".into(),
        // One that has lost its name is like any other.
        Occasion::Asked | Occasion::Pause => "Edited".into(),
        Occasion::Review => "Sent for review".into(),
        Occasion::Restore(number) => format!("Restored version {number}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Twelve automatic versions, of which the first three are a day older and the eighth has a name.
    fn shown(marked: &[VersionNumber], unfolded: &[VersionNumber]) -> String {
        let version = |number| Version {
            number,
            revision: 0,
            occasion: Occasion::Pause,
            name: (number == 8).then(String::new),
            made_by: PersonId::owner(),
            made_at: Time::from(number > 3),
            authors: vec![PersonId::owner()],
        };
        let versions: Vec<Version> = (1..=12).rev().map(version).collect();
        let written = |line| match line {
            Line::Day(day) => day,
            Line::Version(version) => version.number.to_string(),
            Line::Fold { count, authors, .. } => format!("[{count} by {}]", authors.len()),
            Line::Unfolded(version) => format!("({})", version.number),
        };
        let lines = lines(&versions, marked, unfolded, &|time| format!("day{time}"));
        lines.into_iter().map(written).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn automatic_versions_fold_within_a_day_between_those_that_matter() {
        assert_eq!(shown(&[], &[]), "day1 12 [3 by 1] 8 [4 by 1] day0 [3 by 1]");
        assert_eq!(shown(&[5], &[6]), "day1 12 [3 by 1] 8 [2 by 1] (7) (6) 5 4 day0 [3 by 1]");
    }
}
