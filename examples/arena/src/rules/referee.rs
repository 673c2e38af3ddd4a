//! What outlasts a fight: pausing it, and beginning the next.

use std::time::Duration;

use messenger::prelude::*;
use serde::{Deserialize, Serialize};

use super::fight::Fight;
use super::news::{FightEnded, News, OnFightEnded};
use super::orders::{
    Dash, NewFight, OnDash, OnNewFight, OnSetPaused, OnSlowTime, OnSwing, Orders, SetPaused, SlowTime, Swing,
};

/// Long enough to watch the last blow land.
const AFTER_THE_END: Duration = Duration::from_millis(2500);

#[listener(save)]
#[derive(Clone, Serialize, Deserialize)]
struct Referee {
    seed: u64,
    fight: Id<Fight>,
}

/// Begins the first fight. The same seed and the same orders give the same game.
pub fn register(messenger: &mut Messenger, seed: u64) {
    let fight = messenger.run(|cx| Fight::begin(seed, cx));
    messenger.register(Referee { seed, fight }, (Orders, News));
}

pub fn is_paused(cx: &Context) -> bool {
    cx.clock(ClockId::MAIN).is_paused()
}

#[handler]
impl OnSetPaused for Referee {
    fn _on_set_paused(&mut self, &SetPaused(is_paused): &SetPaused, cx: &mut Context) {
        let clock = cx.clock_mut(ClockId::MAIN);
        if is_paused { clock.pause() } else { clock.resume() }
    }
}

#[handler]
impl OnNewFight for Referee {
    fn _on_new_fight(&mut self, _: &NewFight, cx: &mut Context) {
        cx.remove(self.fight);
        self.seed = self.seed.wrapping_add(1);
        self.fight = Fight::begin(self.seed, cx);
        cx.clock_mut(ClockId::MAIN).resume();
    }
}

#[handler]
impl OnFightEnded for Referee {
    fn _on_fight_ended(&mut self, _: &FightEnded, cx: &mut Context) {
        cx.schedule(SetPaused(true), Timer::after(AFTER_THE_END).owner(self.fight));
    }
}

/// Keeps an order from a paused fight. `Steer` goes through, so that a key which is let go does not stick.
fn hold_back(cx: &mut Context) {
    if is_paused(cx) {
        cx.stop();
    }
}

#[handler(priority = 1)]
impl OnSwing for Referee {
    fn _on_swing(&mut self, _: &Swing, cx: &mut Context) {
        hold_back(cx);
    }
}

#[handler(priority = 1)]
impl OnDash for Referee {
    fn _on_dash(&mut self, _: &Dash, cx: &mut Context) {
        hold_back(cx);
    }
}

#[handler(priority = 1)]
impl OnSlowTime for Referee {
    fn _on_slow_time(&mut self, _: &SlowTime, cx: &mut Context) {
        hold_back(cx);
    }
}
