//! Playing a tape.

use std::panic::{AssertUnwindSafe, catch_unwind};

use messenger::prelude::*;

use crate::ear::*;
use crate::game::*;
use crate::outside::*;
use crate::recording::recording;
use crate::rig::*;

#[test]
fn each_step_plays_one_frame_and_the_last_plays_the_rest() {
    let ((mut messenger, _), mut elsewhere) = (recording(), Messenger::new());
    for coin in 0..3 {
        messenger.broadcast(Coin(coin));
        if coin < 2 {
            messenger.advance(FRAME);
        }
    }
    let ear = add_ear(&mut elsewhere);
    let mut playback = messenger.tape().unwrap().play(&mut elsewhere).unwrap();
    let mut step = || (playback.step(&mut elsewhere).unwrap(), elsewhere.first::<Bank>().unwrap().coins);
    assert_eq!([step(), step(), step(), step()], [(true, 1), (true, 2), (false, 3), (false, 3)]);
    assert_eq!(elsewhere[ear].heard, ["restored", "coin 0", "coin 1", "coin 2"]);
}

#[test]
fn what_transient_listeners_send_does_not_reach_the_game_until_it_is_over() {
    let ((mut messenger, bank), mut elsewhere) = (recording(), Messenger::new());
    for health in 1..6 {
        messenger.broadcast(Key::FollowUp(health));
        messenger.process();
        messenger.advance(FRAME);
    }
    elsewhere.register(Input, All);
    let mut playback = messenger.tape().unwrap().play(&mut elsewhere).unwrap();
    while playback.step(&mut elsewhere).unwrap() {
        for key in [Key::FollowUp, Key::Enqueue, Key::Nested, Key::Unsaved, Key::Timer] {
            elsewhere.broadcast(key(5));
        }
    }
    assert_eq!(elsewhere.checksum().unwrap(), messenger.checksum().unwrap());
    elsewhere.broadcast(Key::Nested(1));
    assert_eq!(elsewhere.first::<Bank>().unwrap().coins, messenger[bank].coins + 1);
}

#[test]
fn changed_rules_name_the_first_frame_and_the_type() {
    let ((mut messenger, _), mut elsewhere) = (recording(), Messenger::new());
    messenger.broadcast(Summon(100));
    for force in 5..12 {
        messenger.send_to(messenger.ids::<Imp>()[0], Blow(force));
        messenger.advance(FRAME);
    }
    HEAVY_BLOW.set(10);
    let mut playback = messenger.tape().unwrap().play(&mut elsewhere).unwrap();
    let diverged = (0..7).find_map(|_| playback.step(&mut elsewhere).err()).unwrap();
    assert_eq!((diverged.frame, &*diverged.listeners), (4, &["imp".to_owned()][..]));
    assert!(diverged.to_string().contains("frame 4") && diverged.to_string().contains("`imp`"), "{diverged}");
    assert_eq!(playback.step(&mut elsewhere), Err(diverged));
    HEAVY_BLOW.set(9);
}

#[listener(save, old_saves = end)]
#[derive(Clone, serde::Serialize, serde::Deserialize)]
struct Bug;

#[handler]
impl OnCoin for Bug {
    fn _on_coin(&mut self, coin: &Coin, _: &mut Context) {
        assert!(coin.0 != 13, "unlucky");
    }
}

#[test]
fn a_tape_taken_after_a_panic_plays_up_to_that_panic() {
    let crashes: [fn(&mut Messenger); 4] = [
        |messenger| _ = messenger.broadcast(Coin(13)),
        |messenger| _ = (messenger.broadcast(Key::FollowUp(13)), messenger.process()),
        |messenger| _ = (messenger.schedule(Coin(13), Timer::after(FRAME)), messenger.advance(FRAME)),
        |messenger| messenger.run(|cx| (13..15).for_each(|coin| cx.broadcast(Coin(coin)))),
    ];
    for crash in crashes {
        let ((mut messenger, bank), mut elsewhere) = (recording(), Messenger::new());
        messenger.register(Bug, All);
        messenger.advance(FRAME);
        assert!(catch_unwind(AssertUnwindSafe(|| crash(&mut messenger))).is_err());
        let tape = messenger.tape().unwrap();
        let panic = catch_unwind(AssertUnwindSafe(|| play_out(&tape, &mut elsewhere))).unwrap_err();
        assert_eq!(panic.downcast_ref::<&str>(), Some(&"unlucky"));
        assert_eq!(elsewhere.first::<Bank>().unwrap().digest, messenger[bank].digest);

        // A game that goes on after the panic has a tape that does too.
        messenger.advance(FRAME);
        assert_plays(&messenger);
    }
}

#[test]
fn a_sticky_message_that_is_kept_from_the_game_makes_nobody_hear_the_kept_one_again() {
    #[derive(Message, Clone, serde::Serialize, serde::Deserialize)]
    #[message(save, sticky)]
    struct Tide(u32);
    #[listener(transient)]
    struct Gauge(Vec<u32>);
    #[handler]
    impl OnTide for Gauge {
        fn _on_tide(&mut self, tide: &Tide, _: &mut Context) {
            self.0.push(tide.0);
        }
    }

    let ((mut messenger, _), mut elsewhere) = (recording(), Messenger::new());
    messenger.broadcast(Tide(1));
    (0..2).for_each(|_| messenger.advance(FRAME));
    let [sender, gauge] = [(); 2].map(|()| elsewhere.register(Gauge(Vec::new()), All));
    let mut playback = messenger.tape().unwrap().play(&mut elsewhere).unwrap();
    assert!(playback.step(&mut elsewhere).unwrap());
    let relisten = Wire::on::<Tide>().transient().priority(1).filter(|tide| tide.0 == 2);
    elsewhere.connect(relisten.run(move |_, cx| assert!(cx.unlisten(gauge, All) && cx.listen(gauge, All))));
    elsewhere.with(sender, |me, cx| cx.resolve(me, Tide(2)));
    elsewhere.process();
    assert_eq!([sender, gauge].map(|it| &elsewhere[it].0[..]), [&[1, 2][..], &[1]]);
}
