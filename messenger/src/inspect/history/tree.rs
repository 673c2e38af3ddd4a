//! Printing deliveries beneath their causes.

use std::fmt;

use super::entry::HistoryEntry;

/// An entry this deep begins a new tree, so that a long chain does not walk off the page.
const DEEPEST: usize = 12;

/// `cause_of` gives the position of an entry's cause, if that is among them.
pub(super) fn write(
    f: &mut fmt::Formatter<'_>,
    entries: &[HistoryEntry],
    cause_of: impl Fn(&HistoryEntry) -> Option<usize>,
) -> fmt::Result {
    let (mut roots, mut effects, mut depths) = (Vec::new(), vec![Vec::new(); entries.len()], vec![0; entries.len()]);
    for (position, entry) in entries.iter().enumerate() {
        match cause_of(entry).filter(|&cause| depths[cause] + 1 < DEEPEST) {
            Some(cause) => {
                depths[position] = depths[cause] + 1;
                effects[cause].push(position);
            }
            None => roots.push(position),
        }
    }
    // Each with the margin of its first line, and that of the lines beneath.
    let mut waiting: Vec<_> = roots.into_iter().rev().map(|root| (root, String::new(), String::new())).collect();
    while let Some((position, first_margin, margin)) = waiting.pop() {
        let (entry, effects) = (&entries[position], &effects[position]);
        writeln!(f, "{first_margin}{}", entry.headline(depths[position] == 0))?;
        let stem = if effects.is_empty() { "   " } else { "│  " };
        entry.details().iter().try_for_each(|line| writeln!(f, "{margin}{stem}{line}"))?;
        for (from_last, &effect) in effects.iter().rev().enumerate() {
            let (branch, stem) = if from_last == 0 { ("└─ ", "   ") } else { ("├─ ", "│  ") };
            waiting.push((effect, format!("{margin}{branch}"), format!("{margin}{stem}")));
        }
    }
    Ok(())
}
