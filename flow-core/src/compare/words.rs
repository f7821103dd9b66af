//! The difference between two texts, word by word, in any script and in bounded time.

use super::Run;
use similar::{Algorithm, DiffTag, capture_diff_slices};
use std::ops::Range;
use unicode_segmentation::UnicodeSegmentation;

/// Comparing takes up to the square of this many steps.
const MOST_PIECES: usize = 3000;
/// How many characters of unchanged text are shown on each side of a change.
const CONTEXT: usize = 70;

/// Stretches of both texts, in bytes, and whether they are equal.
type Stretch = (bool, [Range<usize>; 2]);

/// `masked` has a character for each of `texts`, and is what the runs hold. So a secret is seen to have changed.
pub(super) fn runs(texts: [&str; 2], masked: [&str; 2]) -> Vec<Run> {
    let mut stretches = Vec::new();
    compare(texts, texts.map(|text| 0..text.len()), Grain::Words, &mut stretches);
    let mut shown = masked.map(str::chars);
    let (stretches, mut runs) = (joined(texts[1], stretches), Vec::new());
    for (index, (is_same, ranges)) in stretches.iter().enumerate() {
        let [old, new]: [String; 2] =
            [0, 1].map(|side| shown[side].by_ref().take(texts[side][ranges[side].clone()].chars().count()).collect());
        if *is_same {
            push_unchanged(&mut runs, &new, index > 0, index + 1 < stretches.len());
        } else {
            runs.extend((!old.is_empty()).then_some(Run::Removed(old)));
            runs.extend((!new.is_empty()).then_some(Run::Added(new)));
        }
    }
    runs
}

#[derive(Clone, Copy, PartialEq)]
enum Grain {
    /// Words if they are few enough, and else sentences first.
    Words,
    /// Words, in as many shares as it takes.
    Shares,
}

fn compare(texts: [&str; 2], ranges: [Range<usize>; 2], grain: Grain, out: &mut Vec<Stretch>) {
    let parts = [0, 1].map(|side| &texts[side][ranges[side].clone()]);
    let words = parts.map(|part| part.split_word_bounds().collect::<Vec<_>>());
    let mut ends = ranges.map(|range| range.start);
    let mut advance = |pieces: [&[&str]; 2]| {
        [0, 1].map(|side| {
            let start = ends[side];
            ends[side] += pieces[side].iter().map(|piece| piece.len()).sum::<usize>();
            start..ends[side]
        })
    };
    if grain == Grain::Words && words[0].len() + words[1].len() > MOST_PIECES {
        let sentences = parts.map(|part| part.split_sentence_bounds().collect::<Vec<_>>());
        for (is_same, pieces) in aligned([&sentences[0], &sentences[1]]) {
            let ranges = advance(pieces);
            if is_same { out.push((true, ranges)) } else { compare(texts, ranges, Grain::Shares, out) }
        }
    } else {
        out.extend(aligned([&words[0], &words[1]]).into_iter().map(|(is_same, pieces)| (is_same, advance(pieces))));
    }
}

/// Between their common start and end, too many pieces are compared share by share.
fn aligned<'p, 't>([old, new]: [&'p [&'t str]; 2]) -> Vec<(bool, [&'p [&'t str]; 2])> {
    let head = old.iter().zip(new).take_while(|(a, b)| a == b).count();
    let tail = old[head..].iter().rev().zip(new[head..].iter().rev()).take_while(|(a, b)| a == b).count();
    let middles = [old, new].map(|side| &side[head..side.len() - tail]);
    let shares = (middles[0].len() + middles[1].len()).div_ceil(MOST_PIECES);
    let mut aligned = vec![(true, [&old[..head], &new[..head]])];
    for share in 0..shares {
        let [old, new] = middles.map(|side| {
            let size = side.len().div_ceil(shares);
            &side[side.len().min(size * share)..side.len().min(size * (share + 1))]
        });
        let steps = capture_diff_slices(Algorithm::Myers, old, new).into_iter().map(|step| step.as_tag_tuple());
        aligned.extend(steps.map(|(tag, was, is)| (tag == DiffTag::Equal, [&old[was], &new[is]])));
    }
    aligned.push((true, [&old[old.len() - tail..], &new[new.len() - tail..]]));
    aligned
}

/// A space or a mark that two changes happen to share is easier to read as part of them.
fn joined(new: &str, mut stretches: Vec<Stretch>) -> Vec<Stretch> {
    let join = |stretches: &mut Vec<Stretch>| {
        stretches.dedup_by(|next, last| {
            let is_alike = next.0 == last.0;
            if is_alike {
                (last.1[0].end, last.1[1].end) = (next.1[0].end, next.1[1].end);
            }
            is_alike
        });
    };
    stretches.retain(|(_, ranges)| ranges.iter().any(|range| !range.is_empty()));
    join(&mut stretches);
    let inner = stretches.len().saturating_sub(1);
    for (is_same, ranges) in stretches.iter_mut().take(inner).skip(1) {
        *is_same &= new[ranges[1].clone()].trim().chars().nth(1).is_some();
    }
    join(&mut stretches);
    stretches
}

fn push_unchanged(runs: &mut Vec<Run>, text: &str, follows_change: bool, precedes_change: bool) {
    let bounds: Vec<usize> = text.split_word_bound_indices().map(|(at, _)| at).collect();
    let bound = |at: Option<(usize, char)>| {
        Some(bounds[bounds.partition_point(|it| *it <= at.map_or(0, |at| at.0)).checked_sub(1)?])
            .filter(|_| at.is_some())
    };
    let start = if follows_change { bound(text.char_indices().nth(CONTEXT)) } else { Some(0) };
    let end = if precedes_change { bound(text.char_indices().nth_back(CONTEXT)) } else { Some(text.len()) };
    match start.zip(end).filter(|(start, end)| start + CONTEXT < *end) {
        Some((start, end)) => {
            runs.extend((start > 0).then(|| Run::Same(text[..start].into())));
            runs.push(Run::Distant(text[start..end].into()));
            runs.extend((end < text.len()).then(|| Run::Same(text[end..].into())));
        }
        None => runs.push(Run::Same(text.into())),
    }
}
