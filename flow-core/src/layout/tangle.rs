//! Measures how hard the lines between two columns are to follow.

/// A crossing is as bad as a line that climbs this far.
const CROSSING: f64 = 500.0;
/// Lines that leave one card run together anyway.
const CROSSING_IN_BUNDLE: f64 = 120.0;

/// A line on its way through the gap after a column.
pub(super) struct Strand {
    pub gap: usize,
    /// The card that it leaves, unless it is only passing through.
    pub source: Option<usize>,
    pub from_y: f64,
    pub to_y: f64,
}

/// How far the strands climb and fall, and how often they cross. `strands` are in the order of their gaps.
pub(super) fn tangle(strands: &[Strand]) -> f64 {
    let cost = |(index, a): (usize, &Strand)| {
        let others = strands[index + 1..].iter().take_while(|b| b.gap == a.gap);
        let crossed = others.filter(|b| (a.from_y - b.from_y) * (a.to_y - b.to_y) < 0.0);
        let crossings = crossed.map(|b| if a.source == b.source { CROSSING_IN_BUNDLE } else { CROSSING });
        (a.to_y - a.from_y).abs() + crossings.sum::<f64>()
    };
    strands.iter().enumerate().map(cost).sum()
}
