//! Hearts, cooldowns, the boss's health, and a banner for each wave.

use std::time::Duration;

use glam::{Vec2, vec2};
use messenger::prelude::*;
use messenger::{OnRestored, Restored};

use crate::paint::{Color, OnPaint, Paint, SCREEN, layer};
use crate::rules::news::{OnWaveBegan, WaveBegan};
use crate::rules::{Boss, Countdown, Fight, SlowMotion, Warrior};

const BANNER: Duration = Duration::from_millis(1600);

pub fn register(messenger: &mut Messenger) {
    messenger.register(Hud::default(), All);
}

#[listener(transient)]
#[derive(Default)]
struct Hud {
    banner: String,
    on_show: Countdown,
}

#[handler]
impl OnWaveBegan for Hud {
    fn _on_wave_began(&mut self, began: &WaveBegan, cx: &mut Context) {
        self.banner = if began.has_boss { "THE CHIEF".to_owned() } else { format!("WAVE {}", began.wave) };
        self.on_show = Countdown::new(cx.now(), BANNER);
    }
}

#[handler]
impl OnRestored for Hud {
    fn _on_restored(&mut self, _: &Restored, _: &mut Context) {
        *self = Self::default();
    }
}

#[handler(priority = layer::HUD)]
impl OnPaint for Hud {
    fn _on_paint(&mut self, paint: &mut Paint, cx: &mut Context) {
        let (now, middle) = (cx.now(), SCREEN.x / 2.0);
        for (_, warrior) in cx.iter::<Warrior>() {
            for heart in 0..Warrior::FULL_HEALTH {
                let color = if heart < warrior.health { Color::BLOOD } else { Color::SLATE };
                paint.heart(vec2(36.0 + 30.0 * heart as f32, 33.0), 10.0, color);
            }
            meter(paint, vec2(192.0, 34.0), 64.0, "DASH", warrior.breath.progress(now), Color::SKY);
        }
        for (_, slow_motion) in cx.iter::<SlowMotion>() {
            meter(paint, vec2(268.0, 34.0), 64.0, "SLOW", slow_motion.recharge.progress(now), Color::SKY);
        }
        if let Some((_, boss)) = cx.iter::<Boss>().next() {
            let health = boss.health as f32 / Boss::FULL_HEALTH as f32;
            meter(paint, vec2(middle - 140.0, 34.0), 440.0, "THE CHIEF", health, Color::VIOLET);
        } else if let Some((_, fight)) = cx.iter::<Fight>().find(|(_, fight)| fight.wave > 0) {
            paint.title(vec2(middle, 40.0), 32, format!("WAVE {}", fight.wave), Color::MIST);
        }
        if self.on_show.is_running(now) {
            let strength = self.on_show.remaining(now).as_secs_f32() * 2.0;
            paint.title(vec2(middle, 170.0), 64, &self.banner, Color::WHITE.fade(strength));
        }
    }
}

fn meter(paint: &mut Paint, corner: Vec2, width: f32, label: &str, share: f32, color: Color) {
    paint.text(corner - Vec2::Y * 6.0, 16, label, Color::MIST);
    paint.rectangle(corner, vec2(width, 8.0), Color::SLATE);
    paint.rectangle(corner, vec2(width * share, 8.0), color);
}
