//! Setting up the fight, running it, and its save file.

use std::error::Error;
use std::time::Duration;

use messenger::prelude::*;
use messenger::{KeyError, SaveError, Snapshot};
use serde::{Deserialize, Serialize};

use crate::bomb::{Bomb, FuseBurned};
use crate::fighter::{Fighter, Kick, ShieldBash, Side, Stab};
use crate::menu::{Menu, MenuOpened};
use crate::narrator::Narrator;

const FRAME: Duration = Duration::from_millis(20);

/// The game saves its listeners. All that they have planned is in the snapshot.
#[derive(Serialize, Deserialize)]
pub struct SaveFile {
    fighters: Vec<Fighter>,
    bomb: Bomb,
    messenger: Snapshot,
}

pub struct Game {
    messenger: Messenger,
    bomb: Id<Bomb>,
    menu: Id<Menu>,
    ui: ClockId,
}

impl Game {
    /// Registers the listeners and gives them keys, in the same order for a new game as for a saved one.
    fn with(fighters: Vec<Fighter>, bomb: Bomb) -> Result<Self, KeyError> {
        let mut messenger = Messenger::new();
        messenger.register(Narrator, All);
        for fighter in fighters {
            let key = fighter.name.clone();
            let fighter = messenger.register(fighter, All);
            messenger.set_key(fighter, key)?;
        }
        let (bomb, menu, ui) = (messenger.register(bomb, ()), messenger.register(Menu, ()), messenger.add_clock("ui"));
        messenger.set_key(bomb, "bomb")?;
        messenger.set_key(menu, "menu")?;
        messenger.set_clock(menu, ui);
        Ok(Self { messenger, bomb, menu, ui })
    }

    pub fn start() -> Self {
        let fighters = vec![
            Fighter::new("Hilde", Side::Warrior, 60, 9),
            Fighter::new("Grub", Side::Orc, 15, 9),
            Fighter::new("Morg", Side::Orc, 30, 2),
        ];
        let mut game = Self::with(fighters, Bomb::with_fuse(4)).expect("every name is different");
        let (messenger, ms) = (&mut game.messenger, Duration::from_millis);
        let [hilde, grub, morg] = messenger.ids::<Fighter>()[..] else { unreachable!("there are three fighters") };
        // A timer belongs to its target, so each fighter's plans end with it.
        messenger.schedule(Stab, Timer::every(ms(1000)).to(hilde));
        messenger.schedule(ShieldBash { foe: morg }, Timer::after(ms(3500)).to(hilde));
        messenger.schedule(Stab, Timer::every(ms(1300)).to(grub));
        messenger.schedule(Stab, Timer::every(ms(1400)).to(morg));
        messenger.schedule(Kick, Timer::every(ms(1900)).to(morg));
        messenger.schedule(FuseBurned, Timer::every(ms(1800)).to(game.bomb));
        // Stands in for the player, who presses Escape.
        messenger.schedule(MenuOpened, Timer::after(ms(3700)).to(game.menu));
        game
    }

    /// Plays frames until the player's own clock reads `end`, or nothing more will happen.
    pub fn play_until(&mut self, end: Duration) {
        while self.messenger.clock(self.ui).now() < end && self.messenger.next_due().is_some() {
            self.messenger.advance(FRAME);
            self.messenger.process();
        }
    }

    pub fn save(&self) -> Result<SaveFile, SaveError> {
        Ok(SaveFile {
            fighters: self.messenger.iter::<Fighter>().map(|(_, fighter)| fighter.clone()).collect(),
            bomb: self.messenger[self.bomb],
            messenger: self.messenger.save()?,
        })
    }

    pub fn load(file: SaveFile) -> Result<Self, Box<dyn Error>> {
        let mut game = Self::with(file.fighters, file.bomb)?;
        game.messenger.restore(&file.messenger)?;
        Ok(game)
    }
}
