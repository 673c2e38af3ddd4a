//! A checkpoint records, and a rewind puts back, only the listeners that have changed. In a crowd, none may be missed.

use messenger::prelude::*;

use crate::fight::{Camp, Hit, Minimap, Orc, mourn};
use crate::town::Dice;

fn spawn(messenger: &mut Messenger, dice: &mut Dice) -> Id<Orc> {
    messenger.register(Orc { health: 1_000_000 + dice.below(1000), poison: None }, All)
}

fn change(messenger: &mut Messenger, dice: &mut Dice) {
    spawn(messenger, dice);
    let orcs = messenger.ids::<Orc>();
    let at = dice.below(orcs.len() as u32) as usize;
    let (orc, other) = (orcs[at], orcs[dice.below(orcs.len() as u32) as usize]);
    match dice.below(14) {
        0 => (0..dice.below(80)).for_each(|_| _ = spawn(messenger, dice)),
        1 => orcs[at..].iter().take(dice.below(80) as usize).for_each(|&orc| _ = messenger.remove(orc)),
        2 => _ = messenger.remove(orc),
        3 | 4 => _ = messenger.set_owner(orc, other),
        5 => _ = messenger.set_key(orc, format!("k{}", dice.below(9))),
        6 => messenger.set_priority(orc, dice.below(3) as i32),
        7 => messenger.set_enabled(orc, dice.one_in(2)),
        8 => _ = messenger.unlisten(orc, All),
        9 => _ = messenger.own_clock(orc),
        10 => {
            let minimap = messenger.part::<Minimap>(other).map(ListenerId::from);
            let (clock, newcomer) = (messenger.own_clock(minimap.unwrap_or(other.into())), spawn(messenger, dice));
            messenger.set_clock(newcomer, clock);
        }
        11 => {
            let camp = messenger.register(Camp::default(), ());
            messenger.connect(mourn(orc, camp, 0));
        }
        12 => _ = messenger.register_in(orc, Minimap::default(), ()),
        _ => _ = messenger.broadcast(Hit(1)),
    }
}

/// What the public calls say, with no checkpoint behind it.
fn describe(messenger: &Messenger) -> Vec<String> {
    let line = |(id, orc): (Id<Orc>, &Orc)| {
        format!("{:?}", (id, orc.health, messenger.owner(id), messenger.path(id), messenger.is_enabled(id)))
    };
    messenger.iter().map(line).collect()
}

#[test]
fn rewinding_to_any_checkpoint_gives_the_game_as_it_was() {
    for seed in 0..std::env::var("GAMES").map_or(3, |count| count.parse().unwrap()) {
        let (mut messenger, mut dice, mut kept) = (Messenger::new(), Dice(seed).split(), Vec::new());
        (0..200).for_each(|_| _ = spawn(&mut messenger, &mut dice));
        for frame in 0..60 {
            (0..dice.below(8)).for_each(|_| change(&mut messenger, &mut dice));
            let (checkpoint, checksum) = (messenger.checkpoint().unwrap(), messenger.checksum().unwrap());
            kept.push((checkpoint, checksum, describe(&messenger)));
            (0..dice.below(4)).for_each(|_| change(&mut messenger, &mut dice));
            let (checkpoint, checksum, description) = &kept[dice.below(kept.len() as u32) as usize];
            if dice.one_in(3) {
                messenger.rewind(checkpoint).unwrap();
                assert!(describe(&messenger) == *description, "seed {seed}, frame {frame}");
                if dice.one_in(2) {
                    // It forgets what was recorded, so the checksum looks at every listener.
                    messenger.shrink_to_fit();
                }
                assert_eq!(messenger.checksum().unwrap(), *checksum, "seed {seed}, frame {frame}");
            }
        }
    }
}

#[listener(save)]
#[derive(Clone, serde::Serialize, serde::Deserialize)]
struct Ant(u32);

/// Nobody watches these, so a load gives the slots of some to others. There are enough to be copied as slices.
#[test]
fn loads_rewinds_and_forks_can_follow_each_other_in_any_order() {
    let ants = |messenger: &Messenger| Vec::from_iter(messenger.iter::<Ant>().map(|(_, ant)| ant.0));
    for seed in 0..std::env::var("GAMES").map_or(10, |count| count.parse().unwrap()) {
        let (mut messenger, mut dice, mut kept) = (Messenger::new(), Dice(seed).split(), Vec::new());
        for frame in 0..30 {
            let count = if frame == 0 { 70 } else { dice.below(2) * dice.below(20) };
            (0..count).for_each(|_| _ = messenger.register(Ant(dice.below(1000)), ()));
            for ant in messenger.ids::<Ant>().into_iter().filter(|_| frame % 3 == 2) {
                if dice.one_in(8) { _ = messenger.remove(ant) } else { messenger[ant].0 += 1 }
            }
            kept.push((messenger.save_game().unwrap(), messenger.checkpoint().unwrap(), ants(&messenger)));
            for _ in 0..dice.below(4) {
                let (saved, checkpoint, expected) =
                    &kept[kept.len() - 1 - dice.below(kept.len().min(3) as u32) as usize];
                if dice.one_in(2) {
                    messenger.load_game(saved).unwrap()
                } else {
                    messenger.rewind(checkpoint).unwrap()
                }
                assert_eq!(ants(&messenger), *expected, "seed {seed}, frame {frame}");
                if dice.one_in(3) {
                    assert_eq!(ants(&messenger.fork().unwrap()), *expected, "seed {seed}, frame {frame}");
                }
            }
        }
    }
}
