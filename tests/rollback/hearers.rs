//! Each transient listener is judged by what it has heard itself, and a tape by what they kept from the game.

use messenger::Timeline;
use messenger::prelude::*;
use serde::{Deserialize, Serialize};

use crate::ear::*;
use crate::game::*;
use crate::rig::*;

#[derive(Message, Serialize, Deserialize)]
#[message(save, mutable)]
struct Damage(u32);

#[derive(Message, Serialize, Deserialize)]
#[message(save, coalesce)]
struct Aim(u32);

#[listener(save)]
#[derive(Clone, Default, Serialize, Deserialize)]
struct Shield {
    is_up: bool,
    aims: Vec<u32>,
}

#[handler(priority = 5)]
impl OnCoin for Shield {
    fn _on_coin(&mut self, _: &Coin, cx: &mut Context) {
        if self.is_up {
            cx.stop();
        }
    }
}

#[handler(priority = 5)]
impl OnDamage for Shield {
    fn _on_damage(&mut self, damage: &mut Damage, _: &mut Context) {
        damage.0 -= u32::from(self.is_up);
    }
}

#[handler]
impl OnAim for Shield {
    fn _on_aim(&mut self, aim: &Aim, _: &mut Context) {
        self.aims.push(aim.0);
    }
}

#[handler]
impl OnDamage for Ear {
    fn _on_damage(&mut self, damage: &mut Damage, _: &mut Context) {
        self.heard.push(format!("damage {}", damage.0));
    }
}

#[listener(transient)]
struct Menu;

#[handler(priority = 9)]
impl OnCoin for Menu {
    fn _on_coin(&mut self, _: &Coin, cx: &mut Context) {
        cx.stop();
    }
}

/// Plays frame 0 once more, with the shield up or down, and gives what the ear has heard.
fn replay(rig: &mut Rig, is_up: bool, act: fn(&mut Context)) -> Vec<String> {
    if rig.timeline.frame() > 0 {
        rig.load(0);
    }
    rig.frame(|cx| {
        cx.first_mut::<Shield>().unwrap().is_up = is_up;
        act(cx);
    })
}

fn shielded() -> Rig {
    let mut rig = Rig::new();
    rig.messenger.register(Shield::default(), All);
    rig
}

#[test]
fn equal_messages_to_different_listeners_are_told_apart() {
    let mut rig = Rig::new();
    let (first, second) = (rig.ear, add_ear(&mut rig.messenger));
    rig.frame(|cx| cx.send_to(second, Coin(1)));
    rig.load(0);
    assert_eq!(rig.frame(|cx| [first, second].into_iter().for_each(|ear| cx.send_to(ear, Coin(1)))), ["coin 1"]);
    assert_eq!(rig.messenger[second].heard, ["coin 1"]);
    rig.load(0);
    assert_eq!(rig.frame(|cx| cx.send_to(second, Coin(1))), ["not coin"]);
    rig.load(0);
    assert_eq!(rig.idle(1), ["not coin"]);
}

#[test]
fn a_message_that_is_stopped_in_one_playing_only_is_heard_or_retracted_whatever_a_tap_has_seen() {
    for has_tap in [false, true] {
        let mut rig = shielded();
        if has_tap {
            rig.messenger.tap(All, |_, _| {});
        }
        let coin: fn(&mut Context) = |cx| cx.broadcast(Coin(1));
        assert_eq!(replay(&mut rig, true, coin), NOTHING);
        assert_eq!(replay(&mut rig, false, coin), ["coin 1"]);
        assert_eq!(replay(&mut rig, false, coin), NOTHING);
        assert_eq!(replay(&mut rig, true, coin), ["not coin"]);
        assert_eq!(replay(&mut rig, true, |_| {}), NOTHING);
    }
}

#[test]
fn a_broadcast_that_becomes_a_message_to_another_is_retracted() {
    let mut rig = Rig::new();
    let bank = rig.bank;
    rig.coins(&[1]);
    rig.load(0);
    assert_eq!(rig.frame(|cx| cx.send_to(bank, Coin(1))), ["not coin"]);
}

#[test]
fn a_listener_that_is_switched_off_for_one_playing_neither_retracts_nor_hears_twice() {
    let mut rig = Rig::new();
    let muted = add_ear(&mut rig.messenger);
    rig.coins(&[1]);
    for is_enabled in [false, true] {
        rig.messenger.set_enabled(muted, is_enabled);
        rig.load(0);
        assert_eq!(rig.coins(&[1]), NOTHING);
    }
    assert_eq!(rig.messenger[muted].heard, ["coin 1"]);
}

#[test]
fn a_mutable_message_is_compared_as_each_listener_gets_it() {
    let mut rig = shielded();
    let damage: fn(&mut Context) = |cx| cx.broadcast(Damage(5));
    assert_eq!(replay(&mut rig, false, damage), ["damage 5"]);
    assert_eq!(replay(&mut rig, true, damage), ["damage 4", "not damage"]);
    assert_eq!(replay(&mut rig, true, damage), NOTHING);
}

#[test]
fn a_transient_timer_that_the_loop_sets_in_an_undone_frame_ends_with_it() {
    let (mut messenger, mut timeline) = (Messenger::new(), Timeline::new(8));
    let ear = add_ear(&mut messenger);
    timeline.save(&messenger).unwrap();
    for _ in 0..3 {
        timeline.load(0, &mut messenger).unwrap();
        timeline.step(&mut messenger, |messenger| messenger.schedule(Beep(1), Timer::after(FRAME).to(ear)));
    }
    messenger.advance(FRAME);
    assert_eq!(messenger[ear].heard, ["beep 1"]);
}

/// Records what `play` does, and checks that the tape leads a messenger that `prepare` has set up to the same game.
fn assert_plays(play: impl FnOnce(&mut Messenger), prepare: impl FnOnce(&mut Messenger)) {
    let (mut messenger, mut player) = (start().0, Messenger::new());
    messenger.register(Shield::default(), All);
    messenger.add_clock("level");
    messenger.start_tape(FRAME * 100).unwrap();
    play(&mut messenger);
    messenger.process();
    messenger.advance(FRAME);
    prepare(&mut player);
    play_out(&messenger.tape().unwrap(), &mut player).unwrap();
    assert_eq!(player.checksum().unwrap(), messenger.checksum().unwrap());
}

#[test]
fn a_tape_plays_whether_or_not_a_menu_swallows_input_on_either_side() {
    for [when_recorded, when_played] in [[true, false], [false, true]] {
        let play = |messenger: &mut Messenger| {
            when_recorded.then(|| messenger.register(Menu, All));
            messenger.broadcast(Coin(1));
        };
        assert_plays(play, |player| _ = when_played.then(|| player.register(Menu, All)));
    }
}

#[test]
fn a_tape_plays_where_a_transient_message_kept_saved_ones_from_coalescing() {
    let play = |messenger: &mut Messenger| {
        messenger.enqueue(Aim(1));
        messenger.enqueue(Beep(1));
        messenger.enqueue(Aim(2));
    };
    assert_plays(play, |_| {});
}

#[test]
fn a_tape_plays_with_exactly_the_clocks_that_were_recorded() {
    let play = |messenger: &mut Messenger| {
        let level = messenger.add_clock("level");
        messenger.remove_clock(level);
    };
    assert_plays(play, |player| _ = ["level", "other"].map(|name| player.add_clock(name)));
}
