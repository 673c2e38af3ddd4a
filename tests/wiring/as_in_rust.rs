//! A file's wire behaves as the same wire written in Rust.

use crate::cast::*;
use crate::common::{Dice, ms};

/// The same random play for each `seed`. Gives all that was heard, with the counts.
fn play(Scene { mut messenger, hero, orc, sword }: Scene, seed: u64) -> Vec<String> {
    let mut dice = Dice(seed);
    let witness = messenger.register(Fighter, All);
    messenger.set_key(witness, "witness").unwrap();
    messenger.on_unheard(|message| note(format!("unheard {}", message.name())));
    for _ in 0..60 {
        let message = hit(dice.below(4) as u32);
        let fighter = [hero, sword, witness][dice.below(3) as usize];
        let anyone: ListenerId = [hero.into(), sword.into(), orc.into()][dice.below(3) as usize];
        match dice.below(24) {
            0..4 => note(format!("{:?}", messenger.broadcast(message))),
            4..9 => drop(messenger.with(fighter, |_, cx| cx.broadcast(message))),
            9..12 => drop(messenger.with(fighter, |_, cx| cx.enqueue(message))),
            12..14 => drop(messenger.with(fighter, |_, cx| cx.schedule(message, Timer::after(ms(1))))),
            14..16 => note(format!("{:?}", messenger.send_to(anyone, message))),
            16..18 => note(format!("{:?}", messenger.process())),
            18..20 => messenger.advance(ms(1)),
            20..23 => messenger.set_enabled(anyone, dice.below(3) > 0),
            _ => drop(messenger.with(fighter, |_, cx| {
                cx.enqueue(message);
                cx.remove(anyone)
            })),
        }
    }
    take_log()
}

#[test]
fn every_mix_of_keys_tells_the_same_story_in_random_play() {
    for seed in 0..256 {
        let [from, filter, to, post, once, first] = [0, 1, 2, 3, 4, 5].map(|bit| seed >> bit & 1 == 1);
        let keys = [
            (true, "on = 'combat.hit'; send = 'combat.hurt'; map.damage = 'message.damage * 2'"),
            (!from, "from = '/'"),
            (filter, "filter = 'mapped.damage > 2'"),
            (to, "to = '/hero'"),
            (post, "post = { send = 'general.seen', map.used = 'acted' }"),
            (once, "once = true"),
            (!first, "priority = -1"),
        ];
        let file = wire(&keys.iter().filter(|key| key.0).map(|key| key.1).collect::<Vec<_>>().join("; "));
        let mut from_file = scene();
        from_file.messenger.load_wiring_in(from_file.orc, &file).unwrap();

        let mut in_rust = scene();
        let mut chain = Wire::on::<Hit>().owner(in_rust.orc).map(|hit| Hurt { damage: hit.damage as u8 * 2 });
        chain = if from { chain.from(in_rust.orc) } else { chain };
        chain = if filter { chain.filter(|hurt| hurt.damage > 2) } else { chain };
        chain = if post { chain.post(|used, cx| cx.broadcast(Seen { used })) } else { chain };
        chain = if once { chain.once() } else { chain };
        chain = if first { chain } else { chain.priority(-1) };
        let rebroadcast = |hurt: &Hurt, cx: &mut Context| cx.broadcast(Hurt { damage: hurt.damage });
        in_rust.messenger.connect(if to { chain.to(in_rust.hero) } else { chain.run(rebroadcast) });

        assert_eq!(play(from_file, seed), play(in_rust, seed), "seed {seed}:\n{file}");
    }
}

#[test]
fn a_target_changes_a_mutable_message_for_later_listeners() {
    let file = wire("on = 'combat.boost'; filter = 'message < 2'; to = 'hero'").repeat(3);
    assert_eq!(wired(&file).messenger.ask(Boost(0)).0, 2);
}

#[test]
fn a_late_wire_gets_the_sticky_message() {
    let mut messenger = scene().messenger;
    messenger.broadcast(Wind(3.0));
    messenger.load_wiring(&wire("on = 'general.wind'; to = 'hero'")).unwrap();
    messenger.process();
    assert_log(["hero: Wind(3.0)"]);
}

/// Stops a tick, and panics at a hurt.
struct Shield;

#[handler]
impl OnTick for Shield {
    fn _on_tick(&mut self, _: &Tick, cx: &mut Context) {
        cx.stop();
    }
}

#[handler]
impl OnHurt for Shield {
    fn _on_hurt(&mut self, _: &Hurt, _: &mut Context) {
        panic!("boom");
    }
}

#[test]
fn a_target_can_stop_the_message_and_is_blamed_for_its_own_panic() {
    let mut messenger = scene().messenger;
    let (shield, faults) = (messenger.register(Shield, ()), collect_faults(&mut messenger));
    messenger.set_key(shield, "shield").unwrap();
    let file = wire("on = 'general.tick'; to = 'shield'")
        + wire("on = 'general.tick'; to = 'hero'").as_str()
        + wire("on = 'combat.hit'; send = 'combat.hurt'; to = 'shield'").as_str();
    messenger.load_wiring(&file).unwrap();
    assert!(messenger.broadcast(Tick).stopped);
    assert_log([]);

    messenger.catch_panics(true);
    messenger.broadcast(hit(1));
    assert!(matches!(faults.take()[..], [Fault::Panicked { listener, .. }] if listener == shield));
}
