//! Keeping each sender's order from one connection to the next.
//!
//! What a connection held when it was given up may still reach the server, after what the next one has carried. Only a
//! receiver can see that, so exports are numbered. The number travels as the reply subject, which unlike a header needs
//! no parsing by others and does not count towards the server's size limit.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::mem;

use async_nats::Subject;

const FIRST_WORD: &str = "_SEQ.";

/// At least so many senders are remembered, and at most twice as many.
const SENDERS: usize = 16 * 1024;

pub(super) struct Sequencer {
    stem: String,
    last: u64,
}

impl Sequencer {
    pub(super) fn new() -> Self {
        Self { stem: format!("{FIRST_WORD}{:x}.", RandomState::new().hash_one(())), last: 0 }
    }

    pub(super) fn next(&mut self) -> Subject {
        self.last += 1;
        [&self.stem, itoa::Buffer::new().format(self.last)].concat().into()
    }
}

/// The highest number that has come from each sender.
#[derive(Default)]
pub(super) struct Order {
    recent: HashMap<u64, u64>,
    earlier: HashMap<u64, u64>,
}

impl Order {
    /// Notes an arrival, and says whether a later export of its sender has come before it.
    pub(super) fn is_overtaken(&mut self, reply: Option<&str>) -> bool {
        let Some((sender, number)) = reply.and_then(parse) else { return false };
        if self.recent.len() == SENDERS {
            self.earlier = mem::take(&mut self.recent);
        }
        let highest = self.recent.entry(sender).or_insert_with(|| self.earlier.get(&sender).copied().unwrap_or(0));
        *highest = number.max(*highest);
        number < *highest
    }
}

fn parse(reply: &str) -> Option<(u64, u64)> {
    let (sender, number) = reply.strip_prefix(FIRST_WORD)?.split_once('.')?;
    Some((u64::from_str_radix(sender, 16).ok()?, number.parse().ok()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sender_is_remembered_among_any_number_of_others_in_bounded_memory() {
        let (mut order, mut sequencer) = (Order::default(), Sequencer::new());
        let first = sequencer.next();
        for other in 0..5 * SENDERS {
            assert!(!order.is_overtaken(Some(&format!("{FIRST_WORD}{other:x}.1"))));
            if other % (SENDERS / 2) == 0 {
                assert!(!order.is_overtaken(Some(&sequencer.next())));
            }
        }
        assert!(order.is_overtaken(Some(&first)));
        assert!(order.recent.len() + order.earlier.len() <= 2 * SENDERS);
        assert!([None, Some("_INBOX.1.0"), Some("_SEQ.x.0")].into_iter().all(|reply| !order.is_overtaken(reply)));
    }
}
