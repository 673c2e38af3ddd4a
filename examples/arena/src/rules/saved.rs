//! The fight's listeners as plain data. Their timers and the clocks are the messenger's to save.

use std::collections::BTreeSet;

use messenger::prelude::*;
use serde::{Deserialize, Serialize};

use super::bolt::Bolt;
use super::boss::Boss;
use super::fight::Fight;
use super::orc::Orc;
use super::pickup::Pickup;
use super::slow_motion::SlowMotion;
use super::warrior::Warrior;

#[derive(Debug, Serialize, Deserialize)]
pub struct SavedFight {
    pub fight: Fight,
    pub slow_motion: SlowMotion,
    pub warrior: Warrior,
    pub boss: Option<Boss>,
    pub orcs: Vec<Orc>,
    pub bolts: Vec<Bolt>,
    pub pickups: Vec<Pickup>,
}

impl SavedFight {
    /// A copy of the fight, if one has begun.
    pub fn of(messenger: &Messenger) -> Option<Self> {
        Some(Self {
            fight: copies(messenger).next()?,
            slow_motion: copies(messenger).next()?,
            warrior: copies(messenger).next()?,
            boss: copies(messenger).next(),
            orcs: copies(messenger).collect(),
            bolts: copies(messenger).collect(),
            pickups: copies(messenger).collect(),
        })
    }

    /// Refuses a damaged file that would give two listeners one key, now or later in the fight.
    pub fn check(&self) -> Result<(), String> {
        let mut numbers = self.orcs.iter().map(|orc| orc.number).chain(self.pickups.iter().map(|it| it.number));
        let mut seen = BTreeSet::new();
        match numbers.find(|&number| number > self.fight.spawned || !seen.insert(number)) {
            Some(number) => Err(format!("an orc or pickup has the number {number}, which is another's")),
            None => Ok(()),
        }
    }

    /// Replaces the present fight. Each listener takes its old key, by which `restore` gives it back its timers.
    pub fn resume(self, cx: &mut Context) {
        let fight = self.fight.take_over(cx);
        self.slow_motion.join(fight, cx);
        self.warrior.join(fight, cx);
        if let Some(boss) = self.boss {
            boss.join(fight, cx);
        }
        for orc in self.orcs {
            orc.join(fight, cx);
        }
        for bolt in self.bolts {
            bolt.join(fight, cx);
        }
        for pickup in self.pickups {
            pickup.join(fight, cx);
        }
    }
}

fn copies<L: Clone + 'static>(messenger: &Messenger) -> impl Iterator<Item = L> {
    messenger.iter::<L>().map(|(_, listener)| listener.clone())
}
