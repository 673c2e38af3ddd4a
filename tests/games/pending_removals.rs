//! A copy that is made while a `Removed` has yet to be heard goes on as its original does.

use messenger::prelude::*;
use messenger::{Lifecycle, OnRemoved, Removed};
use serde::{Deserialize, Serialize};

use crate::fight::{Camp, FRAME, Orc, mourn};

/// Notes what is left of each orc that it hears of.
#[listener(save)]
#[derive(Clone, Default, Serialize, Deserialize)]
struct Coroner {
    clock: Option<ClockId>,
    wire: Option<ListenerId>,
    findings: Vec<String>,
}

#[handler]
impl OnRemoved<Orc> for Coroner {
    fn _on_removed(&mut self, removed: &Removed<Orc>, cx: &mut Context) {
        let left = [
            ("value", cx.get(removed.id).is_some()),
            ("owner", cx.owner(removed.id).is_some()),
            ("clock", self.clock.is_some_and(|clock| !cx.clock(clock).now().is_zero())),
            ("wire", self.wire.is_some_and(|wire| cx.contains(wire))),
        ];
        self.findings.extend(left.iter().filter(|it| it.1).map(|it| it.0.to_owned()));
    }
}

/// What the coroner finds in the original, a fork, a loaded game and one that is rewound from before the removal.
fn findings(remove: impl FnOnce(&mut Messenger, Id<Orc>)) -> Vec<String> {
    let mut messenger = Messenger::new();
    let camp = messenger.register(Camp::default(), ());
    let orc = messenger.register_in(camp, Orc { health: 1, poison: None }, ());
    let (clock, wire) = (Some(messenger.own_clock(orc)), messenger.connect(mourn(orc, camp, 0)));
    messenger.set_owner(wire, camp).unwrap();
    messenger.register(Coroner { clock, wire: Some(wire), findings: Vec::new() }, Lifecycle);
    messenger.advance(FRAME);
    let (mut rewound, mut loaded) = (messenger.fork().unwrap(), Messenger::new());

    remove(&mut messenger, orc);
    rewound.rewind(&messenger.checkpoint().unwrap()).unwrap();
    loaded.load_game(&messenger.save_game().unwrap()).unwrap();
    let fork = messenger.fork().unwrap();
    let [original, copies @ ..] = [messenger, fork, loaded, rewound].map(|mut messenger| {
        messenger.process();
        messenger.first::<Coroner>().unwrap().findings.clone()
    });
    assert_eq!(copies, [(); 3].map(|()| original.clone()));
    original
}

#[test]
fn after_remove() {
    assert_eq!(findings(|messenger, orc| _ = messenger.remove(orc)), ["value", "owner"]);
}

#[test]
fn after_take() {
    assert_eq!(findings(|messenger, orc| _ = messenger.take(orc)), ["owner"]);
}

#[test]
fn after_a_guard_is_dropped() {
    assert_eq!(findings(|messenger, orc| drop(messenger.guard(orc))), ["value", "owner"]);
}
