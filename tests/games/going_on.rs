//! However a game is broken off, it goes on as the unbroken one does.

use messenger::prelude::*;

use crate::fight::*;

const FRAMES: u32 = 40;

fn unbroken() -> (Vec<String>, f32, u64) {
    let mut messenger = start();
    play(&mut messenger, FRAMES);
    let outcome = outcome(&messenger);
    assert!(outcome.0.iter().any(|line| line.starts_with("mourned")), "{outcome:?}");
    outcome
}

#[test]
fn a_game_that_is_saved_and_loaded_in_every_frame() {
    let mut messenger = start();
    for _ in 0..FRAMES {
        play(&mut messenger, 1);
        let (saved, checksum) = (messenger.save_game().unwrap(), messenger.checksum().unwrap());
        let text = serde_json::to_string(&saved).unwrap();
        messenger = Messenger::new();
        messenger.load_game(&serde_json::from_str(&text).unwrap()).unwrap();
        assert_eq!(messenger.save_game().unwrap().diff(&saved), []);
        assert_eq!(messenger.checksum().unwrap(), checksum);
    }
    assert_eq!(outcome(&messenger), unbroken());
}

#[test]
fn a_game_that_strays_and_is_rewound_in_every_frame() {
    let mut messenger = start();
    for frame in 0..FRAMES {
        let (checkpoint, orcs) = (messenger.checkpoint().unwrap(), messenger.ids::<Orc>());
        orcs.iter().take(1).for_each(|&orc| _ = messenger.send_to(orc, Hit(2)));
        play(&mut messenger, frame % 9);
        messenger.rewind(&checkpoint).unwrap();
        assert_eq!(messenger.ids::<Orc>(), orcs);
        play(&mut messenger, 1);
        assert_eq!(Vec::from_iter(messenger.first::<Minimap>().unwrap().dots.iter().copied()), messenger.ids::<Orc>());
    }
    assert_eq!(outcome(&messenger), unbroken());
}

#[test]
fn a_fork_of_any_frame_and_its_original() {
    let (mut messenger, unbroken) = (start(), unbroken());
    for frame in 0..FRAMES {
        let mut fork = messenger.fork().unwrap();
        assert!(fork.first::<Minimap>().is_none());
        play(&mut fork, FRAMES - frame);
        assert_eq!(outcome(&fork), unbroken);
        play(&mut messenger, 1);
    }
    assert_eq!(outcome(&messenger), unbroken);
}

#[test]
fn a_transient_listener_hears_the_difference_and_then_restored() {
    let mut messenger = start();
    play(&mut messenger, 15);
    let (saved, score) = (messenger.save_game().unwrap(), format!("{:?}", messenger.latest::<Score>().unwrap()));
    play(&mut messenger, 20);
    messenger.load_game(&saved).unwrap();
    messenger.first_mut::<Minimap>().unwrap().heard.clear();
    messenger.run(|_| {});
    let minimap = messenger.first::<Minimap>().unwrap();
    assert_eq!(minimap.heard, [score, "Restored".to_owned()]);
    assert_eq!(Vec::from_iter(minimap.dots.iter().copied()), messenger.ids::<Orc>());
}

#[test]
fn what_a_transient_part_has_queued_still_reaches_the_wires_from_its_owner() {
    let mut messenger = Messenger::new();
    let (camp, orc) =
        (messenger.register(Camp::default(), ()), messenger.register(Orc { health: 1, poison: None }, ()));
    messenger.connect(mourn(orc, camp, 7));
    let part = messenger.register_in(orc, Minimap::default(), ());
    messenger.with(part, |_, cx| cx.enqueue(Died(orc)));
    let mut fork = messenger.fork().unwrap();
    fork.process();
    assert_eq!(fork[camp].log, ["mourned 7"]);
}
