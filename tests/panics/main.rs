//! Panics, one at a time, at every moment at which a game's own code runs.
//!
//! The `game` runs several `errands` side by side, and all their code passes the `fuse`. One run counts the passes; then
//! the game is played again for each of them, with a panic there.

mod errands;
mod forgetting;
mod fuse;
mod game;
mod guards;

use std::collections::{BTreeMap, BTreeSet};

use crate::fuse::{Errand, Point, Record};

/// What each errand did, in order.
fn by_errand(record: &Record) -> BTreeMap<Errand, Vec<&str>> {
    let mut deeds = BTreeMap::<_, Vec<_>>::new();
    for (errand, deed) in &record.deeds {
        deeds.entry(*errand).or_default().push(deed.as_str());
    }
    deeds
}

fn sweep(catches_panics: bool) {
    let calm = game::play(catches_panics, None);
    assert_eq!((calm.unwound, calm.caught), (0, 0));
    for (pass, &(point, victim)) in calm.passes.iter().enumerate() {
        let record = game::play(catches_panics, Some(pass));
        let case = format!("a panic at pass {pass}, in the {point:?} of {victim:?}");

        let is_caught = catches_panics && record.caught == 1;
        assert_eq!(record.unwound + record.caught, 1, "{case} must be reported once");
        assert!(is_caught || !catches_panics || !point.is_always_caught(), "{case} must be caught");

        let (mut expected, mut actual) = (by_errand(&calm), by_errand(&record));
        let (whole, rest) = (expected.remove(&victim).unwrap_or_default(), actual.remove(&victim).unwrap_or_default());
        for errand in expected.keys().chain(actual.keys()) {
            assert_eq!(actual.get(errand), expected.get(errand), "{case} must leave {errand:?} alone");
        }
        assert_eq!(rest.len(), rest.iter().collect::<BTreeSet<_>>().len(), "{case} repeated something: {rest:?}");
        if point.loses_nothing() {
            assert_eq!(rest, whole, "{case} must lose nothing");
        }
        assert!(record.drops.iter().all(|&count| count == 1), "{case} must drop each value once: {:?}", record.drops);
    }
}

#[test]
fn a_panic_that_unwinds_harms_nothing_else() {
    sweep(false);
}

#[test]
fn a_panic_that_may_be_caught_harms_nothing_else() {
    sweep(true);
}

#[test]
fn the_game_passes_every_kind_of_point() {
    let passed: BTreeSet<_> = game::play(false, None).passes.iter().map(|&(point, _)| point).collect();
    let is_built = |point: &Point| cfg!(feature = "serde") || !matches!(point, Point::Serialize | Point::Deserialize);
    assert_eq!(passed, Point::ALL.into_iter().filter(is_built).collect());
}
