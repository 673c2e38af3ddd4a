//! Seeded random games.

use std::collections::BTreeMap;
use std::time::Duration;

use messenger::prelude::*;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use crate::ear::*;
use crate::game::*;
use crate::outside::*;
use crate::rig::*;

fn config() -> ProptestConfig {
    ProptestConfig {
        cases: 96,
        max_shrink_iters: 100,
        rng_seed: RngSeed::Fixed(6),
        failure_persistence: None,
        ..ProptestConfig::default()
    }
}

fn input(cx: &mut Context, input: u32) {
    match (input, cx.ids::<Imp>().first()) {
        (0 | 1, _) => cx.broadcast(Summon(input * 3 + 1)),
        (2, Some(&imp)) => cx.send_to(imp, Blow(3)),
        (3, Some(&imp)) => cx.broadcast(Born(imp)),
        (4, _) => cx.enqueue(Beep(0)),
        (5, _) => _ = cx.schedule(Beep(0), Timer::after(FRAME * 3)),
        (6, _) => cx.broadcast(Coin(1)),
        _ => {}
    }
}

/// How many messages of each type were heard, less those retracted.
fn net(heard: &[String]) -> BTreeMap<&str, i32> {
    let mut net = BTreeMap::from([("coin", 0), ("born", 0), ("beep", 0)]);
    for line in heard {
        let (name, change) = line.strip_prefix("not ").map_or((line.split(' ').next().unwrap(), 1), |name| (name, -1));
        net.entry(name).and_modify(|count| *count += change);
    }
    net
}

fn from_outside(messenger: &mut Messenger, bank: Id<Bank>, (kind, number): (u32, u32)) {
    let keys = [Key::FollowUp, Key::Enqueue, Key::Nested, Key::Unsaved, Key::Timer, Key::Edit, Key::Register];
    let (key, imp) = (keys[number as usize % 7](number), messenger.ids::<Imp>().last().copied());
    match (kind, imp) {
        (0, _) => _ = messenger.broadcast(key),
        (1, _) => messenger.enqueue(key),
        (2, _) => _ = messenger.schedule(key, Timer::after(FRAME * number / 4)),
        (3, _) => _ = messenger.broadcast(Summon(number)),
        (4, _) => messenger.enqueue(Summon(number)),
        (5, _) => messenger.remote().enqueue(Coin(number)).unwrap(),
        (6, _) => _ = messenger.ask(Price(number)),
        (7, _) => messenger.run(|cx| input(cx, number)),
        (8, _) => _ = messenger.with(bank, |_, cx| input(cx, number)),
        (9, Some(imp)) => messenger.enqueue_to(imp, Blow(number)),
        (10, Some(imp)) => drop(messenger.guard(imp)),
        (11, _) => _ = messenger.process_within(Budget::messages(number as usize / 2 + 1)),
        (12, _) => _ = messenger.process(),
        (13, _) => messenger.run(|cx| {
            cx.spawn_transient(async move |task| {
                if number.is_multiple_of(2) {
                    task.sleep(FRAME / 2).await
                } else {
                    _ = task.next::<Coin>().await
                }
                task.run(|cx| cx.broadcast(Summon(number))).await;
            });
        }),
        _ => messenger.advance(FRAME),
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn a_game_that_is_corrected_ends_as_one_that_guessed_right(
        turns in vec((0..6_u64, vec(0..8_u32, 1..7)), 1..12),
    ) {
        let (mut rig, mut plain, mut inputs, mut heard) = (Rig::new(), Rig::new(), Vec::new(), Vec::new());
        for (back, played) in turns {
            let frame = rig.timeline.frame().saturating_sub(back).max(inputs.len().saturating_sub(8) as u64);
            if frame < rig.timeline.frame() {
                rig.load(frame);
            }
            for next in played {
                let frame = rig.timeline.frame() as usize;
                inputs.resize(inputs.len().max(frame + 1), 0);
                inputs[frame] = next;
                heard.extend(rig.frame(|cx| input(cx, next)));
            }
        }
        inputs.extend([7; 4]);
        for &next in &inputs[rig.timeline.frame() as usize..] {
            heard.extend(rig.frame(|cx| input(cx, next)));
        }
        let expected: Vec<_> = inputs.iter().flat_map(|&next| plain.frame(|cx| input(cx, next))).collect();
        prop_assert_eq!(rig.messenger.checksum().unwrap(), plain.messenger.checksum().unwrap());
        prop_assert_eq!(net(&heard), net(&expected));
        let last_score = |heard: &[String]| heard.iter().rfind(|line| line.starts_with("score")).cloned();
        prop_assert!(last_score(&expected).is_none() || last_score(&heard) == last_score(&expected));
        rig.messenger[rig.ear].imps.sort();
        prop_assert_eq!(&rig.messenger[rig.ear].imps, &rig.messenger.ids::<Imp>());
    }

    #[test]
    fn whatever_is_done_to_a_game_its_tape_plays(acts in vec((0..17_u32, 0..8_u32), 1..40)) {
        let (mut messenger, bank) = start();
        add_ear(&mut messenger);
        messenger.register(Input, All);
        messenger.start_tape(Duration::from_secs(1)).unwrap();
        acts.into_iter().for_each(|act| from_outside(&mut messenger, bank, act));
        assert_plays(&messenger);

        // The same transient listeners do not say it all a second time.
        let mut elsewhere = Messenger::new();
        elsewhere.register(Input, All);
        play_out(&messenger.tape().unwrap(), &mut elsewhere).unwrap();
        prop_assert_eq!(elsewhere.checksum().unwrap(), messenger.checksum().unwrap());
    }
}
