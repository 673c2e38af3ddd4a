//! Finding the wires that are certain to answer each other for ever.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use super::wire::Draft;
use crate::wiring::mistakes::Mistakes;
use crate::wiring::value::Value;

type Name = &'static str;

/// Notes a mistake at each wire that closes such a loop.
pub(super) fn refuse_certain(wires: &[Draft], mistakes: &mut Mistakes) {
    // A wire with a mistake in it may have lost the key that ends its loop.
    if !mistakes.is_empty() {
        return;
    }
    let mut answers = BTreeMap::<Name, BTreeSet<Name>>::new();
    for wire in wires {
        for (heard, sent) in certain_broadcasts(wire) {
            match way(&answers, sent, heard) {
                Some(way) => {
                    let way = way.join("` → `");
                    let text = format!("this wire closes a loop that never ends: `{heard}` → `{way}`");
                    mistakes.add(
                        wire.start,
                        format!("{text}; give it `from`, `to` or `once`, or a `filter` if it has no `post`"),
                    );
                    break;
                }
                None => drop(answers.entry(heard).or_default().insert(sent)),
            }
        }
    }
}

/// What the wire broadcasts every time that one of its own file's wires broadcasts its message.
fn certain_broadcasts(wire: &Draft) -> Vec<(Name, Name)> {
    let hears_own_file = wire.from.as_ref().is_none_or(|from| matches!(from.get_ref().written(), "/" | "."));
    // A target may end the wire, by removing itself.
    let Some(plan) = wire.plan.as_ref().filter(|plan| hears_own_file && wire.to.is_none() && !plan.once) else {
        return Vec::new();
    };
    let passes = plan.filter.as_ref().is_none_or(|filter| filter.constant() == Some(Value::Bool(true)));
    let sent = plan.mapping.iter().filter(|_| passes).chain(&plan.post);
    sent.map(|mapping| (plan.on.name(), mapping.send.name())).collect()
}

/// The shortest run of messages from `start` to `end`, with both.
fn way(answers: &BTreeMap<Name, BTreeSet<Name>>, start: Name, end: Name) -> Option<Vec<Name>> {
    let (mut ways, mut seen) = (VecDeque::from([(start, vec![start])]), BTreeSet::from([start]));
    while let Some((last, way)) = ways.pop_front() {
        if last == end {
            return Some(way);
        }
        let next = answers.get(last).into_iter().flatten().filter(|&&next| seen.insert(next));
        ways.extend(next.map(|&next| (next, [&way[..], &[next]].concat())));
    }
    None
}
