//! Crowds, long chains and huge values.

use std::cell::Cell;
use std::fmt;
use std::rc::Rc;

use messenger::prelude::*;

use crate::counting;
use crate::game::*;

const MANY: usize = 100_000;

#[test]
fn memory_is_bounded_by_the_ring_and_is_given_back() {
    let mut messenger = Messenger::new();
    let play = |messenger: &mut Messenger, rounds: usize| {
        for round in 0..rounds {
            let orc = messenger.register(Orc, All);
            messenger.set_key(orc, format!("orc-{round:05}")).unwrap();
            messenger.enqueue(Hit(10));
            messenger.process();
        }
        counting::held()
    };
    let before = play(&mut messenger, 10);
    messenger.record(100);
    let held = play(&mut messenger, 10_000) - before;
    assert!(held < 150_000, "{held}");
    messenger.record(0);
    assert!(counting::held() - before < 1000, "{}", counting::held() - before);
}

#[test]
fn a_huge_payload_is_cut_short_without_being_formatted() {
    #[derive(Message)]
    struct Endless(Rc<Cell<usize>>);

    impl fmt::Debug for Endless {
        fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            (0..MANY).try_for_each(|written| {
                self.0.set(written);
                f.write_str("剣")
            })
        }
    }

    let (mut messenger, written) = (recording(), Rc::new(Cell::new(0)));
    messenger.broadcast(Endless(Rc::clone(&written)));
    assert_eq!(messenger.history().entries()[0].payload, Some("剣".repeat(66) + "…"));
    assert_eq!(written.get(), 66);
}

#[test]
fn a_crowd_is_counted_and_only_its_first_are_named() {
    let mut messenger = recording();
    for _ in 0..MANY {
        messenger.register(Orc, All);
    }
    for _ in 0..20 {
        messenger.connect(Wire::on::<Hit>().filter(|_| false).run(|_, _| {}));
    }
    messenger.broadcast(Hit(2));
    let history = messenger.history();
    let entry = &history.entries()[0];
    assert_eq!((entry.heard, entry.heard_by.len(), entry.refused, entry.refusals.len()), (MANY, 16, 20, 16));
    let report = entry.to_string();
    assert!(report.contains("Orc #15 and 99984 more") && report.ends_with("refused by 4 more"), "{report}");
}

#[test]
fn a_deep_chain_of_owners_is_explained_drawn_and_recorded() {
    let mut messenger = recording();
    let root = keyed_group(&mut messenger, "root");
    let mut last = ListenerId::from(root);
    for _ in 0..MANY {
        last = messenger.register_in(last, Orc, All).into();
        messenger.set_key(last, "twenty-letters-long-").unwrap();
    }
    messenger.send_to(last, Hit(2));
    let path = messenger.history().entries()[0].heard_by[0].path.clone().unwrap();
    assert!(path.starts_with('…') && path.ends_with("/twenty-letters-long-") && path.len() <= 204, "{path}");

    messenger.set_enabled(root, false);
    assert_eq!(messenger.explain::<Hit>().absences.iter().filter(|it| it.listener.is_some()).count(), MANY);
    let graph = messenger.graph();
    assert_eq!(graph.nodes().iter().filter(|node| node.name == "Orc").map(|node| node.count).sum::<usize>(), MANY);
    assert!(graph.nodes().len() < 20);
    assert!(messenger.remove(root));
}

#[test]
fn a_long_chain_of_causes_prints_in_lines_of_bounded_length() {
    const LONG: usize = 20_000;
    let mut messenger = Messenger::new();
    messenger.record(LONG);
    messenger.register(Script::new(|cx| cx.enqueue(Ping)), All);
    messenger.enqueue(Ping);
    for _ in 0..LONG {
        messenger.process();
    }
    let history = messenger.history();
    let causes = history.causes(history.latest::<Ping>().unwrap());
    assert_eq!(causes.len(), LONG);
    let report = causes.to_string();
    assert!(report.lines().all(|line| line.len() < 200));
    assert!(report.contains("\n[13] 0ns general.ping (caused by [12])\n"));
}
