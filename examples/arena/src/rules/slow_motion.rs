//! Slow motion is the main clock's speed. No other file has to know.

use std::time::Duration;

use messenger::prelude::*;
use serde::{Deserialize, Serialize};

use super::countdown::Countdown;
use super::orders::{OnSlowTime, Orders, SlowTime};

const SPEED: f64 = 0.35;
/// On the slowed clock, so nearly three seconds for the player.
const LENGTH: Duration = Duration::from_secs(1);
const RECHARGE: Duration = Duration::from_secs(7);

/// The moment is over.
#[derive(Message, Debug, Serialize, Deserialize)]
#[message(category = Orders, save)]
struct RestoreTime;

#[listener(save)]
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct SlowMotion {
    pub recharge: Countdown,
}

impl SlowMotion {
    pub(super) fn switch(is_on: bool, cx: &mut Context) {
        cx.clock_mut(ClockId::MAIN).set_speed(if is_on { SPEED } else { 1.0 }).expect("both are valid speeds");
    }
}

#[handler]
impl OnSlowTime for SlowMotion {
    fn _on_slow_time(&mut self, _: &SlowTime, cx: &mut Context) {
        if !self.recharge.is_running(cx.now()) {
            self.recharge = Countdown::new(cx.now(), RECHARGE);
            Self::switch(true, cx);
            cx.schedule(RestoreTime, Timer::after(LENGTH).to(cx.id()));
        }
    }
}

#[handler]
impl OnRestoreTime for SlowMotion {
    fn _on_restore_time(&mut self, _: &RestoreTime, cx: &mut Context) {
        Self::switch(false, cx);
    }
}
