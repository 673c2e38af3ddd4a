//! A listener that has handed itself back is one value, whoever reaches it.
//!
//! The handlers are plain, so that the optimiser sees through them. A wrong pointer shows as a stale field in an
//! optimised build, or as an error under a sanitizer.

use std::hint::black_box;

use crate::common::*;

#[derive(Message)]
struct Attack;

#[derive(Message)]
#[message(mutable)]
struct Damage(u64);

#[derive(Default)]
struct Hero {
    asked: u64,
    dealt: u64,
    /// Each question moves it to a new allocation.
    answers: Box<[u64]>,
}

impl Hero {
    #[inline(always)]
    fn strike(&mut self, ask: impl FnOnce(&mut Self) -> Damage) {
        self.asked += 10;
        let Damage(amount) = ask(self);
        self.dealt += amount + self.asked + self.answers.iter().sum::<u64>();
    }
}

#[handler]
impl OnAttack for Hero {
    fn _on_attack(&mut self, _: &Attack, cx: &mut Context) {
        for _ in 0..3 {
            self.strike(|me| cx.ask_to(me, cx.id(), Damage(5)));
        }
    }
}

#[handler]
impl OnDamage for Hero {
    fn _on_damage(&mut self, damage: &mut Damage, _: &mut Context) {
        self.asked += 1;
        damage.0 += self.asked;
        self.answers = [&self.answers[..], &[1]].concat().into();
    }
}

/// `asked` and `dealt` after three strikes: `asked` is 11, 22 and 33, and each deals 5, twice that and its number.
const AFTER_THREE: (u64, u64) = (33, 153);

fn totals(hero: &Hero) -> (u64, u64) {
    (hero.asked, hero.dealt)
}

#[test]
fn a_listener_that_is_asked_its_own_question_then_reads_its_new_fields() {
    // One, a few and a crowd each have a loop of their own, and catching panics takes the careful walk.
    for (count, catches_panics) in [(1, false), (3, false), (300, false), (3, true)] {
        let mut messenger = Messenger::new();
        messenger.catch_panics(catches_panics);
        let heroes: Vec<_> = (0..count).map(|_| messenger.register(Hero::default(), All)).collect();
        assert_eq!(messenger.broadcast(Attack).heard, count);
        heroes.iter().for_each(|&hero| assert_eq!(totals(&messenger[hero]), AFTER_THREE));
    }
}

#[test]
fn so_does_one_that_a_wire_a_task_or_with_state_has_lent() {
    fn thrice(hero: &mut Hero, cx: &mut Context) {
        (0..3).for_each(|_| hero.strike(|me| cx.ask(me, Damage(5))));
    }
    let ways: [fn(&mut Messenger, Id<Hero>); 6] = [
        |messenger, hero| _ = messenger.send_to(hero, Attack),
        |messenger, hero| _ = messenger.with(hero, thrice),
        |messenger, hero| {
            messenger.connect(Wire::on::<Roar>().map(|_| Attack).to(hero));
            messenger.broadcast(Roar);
        },
        |messenger, hero| {
            messenger.connect(Wire::on::<Roar>().call(hero, |me, _, cx| thrice(me, cx)));
            messenger.broadcast(Roar);
        },
        |messenger, hero| _ = messenger.run(|cx| cx.spawn(async move |task| _ = task.with(hero, thrice).await)),
        |messenger, hero| {
            messenger.lend(&mut 0_u8).with(hero, |me, cx| cx.with_state(|_: &mut u8, cx| thrice(me, cx)));
        },
    ];
    for way in ways {
        let mut messenger = Messenger::new();
        let hero = messenger.register(Hero::default(), All);
        way(&mut messenger, hero);
        assert_eq!(totals(&messenger[hero]), AFTER_THREE);
    }
}

#[test]
fn every_way_to_a_waiting_listener_leads_to_the_same_value() {
    let (mut messenger, [a]) = with_probes(["a"]);
    let hero = messenger.register(Hero::default(), ());
    messenger[a].on(Roar, move |cx| {
        cx[hero].asked += 1;
        cx.first_mut::<Hero>().unwrap().asked += 10;
        cx.iter_mut::<Hero>().for_each(|(_, hero)| hero.asked += 100);
        cx.spawn(async move |task| _ = task.with(hero, |hero, _| hero.asked += 1_000).await);
    });
    messenger.connect(Wire::on::<Roar>().call(hero, |hero, _, _| hero.asked += 10_000));
    messenger.with(hero, |me, cx| {
        me.asked = 100_000;
        cx.resolve(me, Roar);
        assert_eq!(me.asked, 111_111);
        assert!(cx.get(hero).is_none());
    });
}

#[test]
fn a_crowd_that_broadcasts_its_own_message_again_counts_every_call() {
    struct Echo(u32);

    #[handler]
    impl OnPing for Echo {
        fn _on_ping(&mut self, &Ping(depth): &Ping, cx: &mut Context) {
            let before = self.0;
            self.0 += 1;
            if depth > 0 {
                cx.resolve(self, Ping(depth - 1));
                assert_eq!(self.0 - before, [0, 2, 22][depth as usize]);
            }
        }
    }

    let mut messenger = Messenger::new();
    let echoes = [0; 20].map(|calls| messenger.register(Echo(calls), All));
    messenger.broadcast(Ping(2));
    assert_eq!(echoes.map(|echo| messenger[echo].0), [1 + 20 + 400; 20]);
}

#[test]
fn the_storage_may_grow_and_lose_members_beneath_a_walk() {
    struct Breeder(Vec<u32>);

    #[handler]
    impl OnPing for Breeder {
        fn _on_ping(&mut self, &Ping(round): &Ping, cx: &mut Context) {
            if round == 0 && self.0[0] == 5 {
                cx.resolve(&mut *self, Roar);
                assert_eq!(cx.resolve(self, Ping(1)).heard, 20 + 2_000);
            }
            self.0.push(round);
        }
    }

    let (mut messenger, [a]) = with_probes(["a"]);
    messenger.unlisten(a, Table);
    let crowd: Vec<_> = (0..40).map(|number| messenger.register(Breeder(vec![number]), All)).collect();
    let doomed = crowd[10..30].to_vec();
    messenger[a].on(Roar, move |cx| {
        doomed.iter().for_each(|&id| _ = cx.remove(id));
        (0..2_000).for_each(|_| _ = cx.register(Breeder(vec![0]), All));
    });
    assert_eq!(messenger.broadcast(Ping(0)).heard, 20);
    let heard = [0, 5, 39].map(|number| messenger[crowd[number]].0.clone());
    assert_eq!(heard, [[0, 0, 1], [5, 1, 0], [39, 1, 0]]);
}

#[test]
fn a_listener_that_is_removed_meanwhile_finishes_and_is_dropped_afterwards() {
    struct Martyr(Tracked, String);

    #[handler]
    impl OnAttack for Martyr {
        fn _on_attack(&mut self, _: &Attack, cx: &mut Context) {
            cx.resolve(self, Roar);
            assert!(!cx.contains(cx.id()));
            assert_eq!(cx.resolve(self, Attack).heard, 0);
            cx.register(Martyr(Tracked("heir"), String::new()), ());
            self.1 += " finished";
            note(format!("{}{}", self.0.0, self.1));
        }
    }

    let (mut messenger, [a]) = with_probes(["a"]);
    let owner = messenger.group();
    messenger.register_in(owner, Martyr(Tracked("martyr"), " has".to_owned()), All);
    messenger[a].on(Roar, move |cx| cx.remove(owner));
    messenger.broadcast(Attack);
    assert_log(["a: Roar", "martyr has finished", "martyr dropped"]);
}

/// Goes down to `Ping(0)` and panics there, with a follow-up waiting at each level.
#[derive(Default)]
struct Diver {
    down: Vec<u32>,
    up: Vec<u32>,
    catches_at: Option<u32>,
}

#[handler]
impl OnPing for Diver {
    fn _on_ping(&mut self, &Ping(left): &Ping, cx: &mut Context) {
        self.down.push(left);
        cx.broadcast(Pong(left));
        assert!(left > 0, "boom");
        if self.catches_at == Some(left) {
            let id = cx.id();
            assert_eq!(panic_text(|| cx.resolve_to(self, id, Ping(left - 1))), "boom");
            assert_eq!((cx.id(), self.down.last()), (id, Some(&0)));
            cx.resolve(self, Roar);
        } else {
            cx.resolve_to(self, cx.id(), Ping(left - 1));
        }
        self.up.push(left);
    }
}

#[test]
fn a_panic_at_depth_unwinds_every_level_and_loses_no_follow_up() {
    let (mut messenger, _) = with_probes(["a"]);
    let diver = messenger.register(Diver::default(), ());
    assert_eq!(panic_text(|| messenger.send_to(diver, Ping(3))), "boom");
    assert_eq!((&messenger[diver].down[..], &messenger[diver].up[..]), (&[3, 2, 1, 0][..], &[][..]));
    assert_eq!(messenger.with(diver, |me, cx| cx.ask(me, Vote(0))), Some(Vote(1)));
    assert_log(["a: Pong(3)", "a: Pong(2)", "a: Pong(1)", "a: Pong(0)", "a: Vote(0)"]);
    assert_eq!(messenger.take(diver).unwrap().down.len(), 4);
}

#[test]
fn a_caught_panic_ends_only_the_innermost_handler() {
    let (mut messenger, _) = with_probes(["a"]);
    let (diver, faults) = (messenger.register(Diver::default(), ()), collect_faults(&mut messenger));
    messenger.catch_panics(true);
    messenger.send_to(diver, Ping(3));
    assert_eq!(messenger[diver].up, [1, 2, 3]);
    assert_log(["a: Pong(0)", "a: Pong(1)", "a: Pong(2)", "a: Pong(3)"]);
    assert!(matches!(faults.take()[..], [Fault::Panicked { listener, .. }] if listener == diver));
}

#[test]
fn a_handler_may_catch_the_panic_itself_and_nest_again() {
    let (mut messenger, _) = with_probes(["a"]);
    let diver = messenger.register(Diver { catches_at: Some(2), ..Diver::default() }, ());
    messenger.send_to(diver, Ping(3));
    assert_eq!(messenger[diver].up, [2, 3]);
    assert_log(["a: Roar", "a: Pong(2)", "a: Pong(1)", "a: Pong(0)", "a: Pong(3)"]);
}

#[test]
fn a_sticky_value_outlives_its_replacement_while_it_is_being_heard() {
    #[derive(Message)]
    #[message(sticky)]
    struct Motto(String);

    struct Censor;

    #[handler]
    impl OnMotto for Censor {
        fn _on_motto(&mut self, motto: &Motto, cx: &mut Context) {
            if motto.0 == "old" {
                cx.resolve(self, Motto("new".to_owned()));
                cx.forget::<Motto>();
                cx.resolve(self, Motto("newer".to_owned()));
            }
            note(&motto.0);
        }
    }

    for is_late in [false, true] {
        let mut messenger = Messenger::new();
        let censor = messenger.register(Censor, All);
        messenger.set_enabled(censor, !is_late);
        messenger.broadcast(Motto("old".to_owned()));
        messenger.set_enabled(censor, true);
        messenger.process();
        assert_log(["new", "newer", "old"]);
        assert_eq!(messenger.latest::<Motto>().unwrap().0, "newer");
    }
}

#[test]
fn a_zero_sized_or_over_aligned_listener_hands_itself_back() {
    struct Empty;
    #[repr(align(256))]
    struct Aligned;

    #[handler(for(Counter<Empty>, Counter<Aligned>))]
    impl<T: 'static> OnDamage for Counter<T> {
        fn _on_damage(&mut self, damage: &mut Damage, cx: &mut Context) {
            assert!(black_box(std::ptr::from_mut(self)).is_aligned());
            if damage.0 % 1_000 < 3 {
                damage.0 = cx.ask_to(self, cx.id(), Damage(damage.0 + 1)).0;
            } else {
                damage.0 += 997;
            }
        }
    }

    struct Counter<T>(T);

    let mut messenger = Messenger::new();
    (0..20).for_each(|_| _ = messenger.register(Counter(Empty), All));
    (0..20).for_each(|_| _ = messenger.register(Counter(Aligned), All));
    assert_eq!(messenger.ask(Damage(0)).0, 40_000);
}

#[test]
fn another_value_of_the_listeners_own_type_is_refused() {
    let mut messenger = Messenger::new();
    let hero = messenger.register(Hero::default(), All);
    let mut other = Messenger::new();
    let foreign = other.register(Hero::default(), All);
    messenger.with(hero, |me, cx| {
        for stranger in [&mut Hero::default(), &mut other[foreign]] {
            assert_mentions(&panic_text(|| cx.ask(stranger, Damage(0))), ["this `Hero` is not the running listener"]);
            assert_eq!(stranger.asked, 0);
        }
        assert_eq!(me.asked, 0);
        // A new value in the listener's own place is the listener.
        *me = Hero { asked: 7, ..Hero::default() };
        assert_eq!((cx.ask(me, Damage(0)).0, me.asked), (8, 8));
    });
}

#[test]
fn a_field_at_the_listeners_own_address_is_refused() {
    #[repr(transparent)]
    struct Disguised(Hero);

    let mut messenger = Messenger::new();
    let disguised = messenger.register(Disguised(Hero::default()), ());
    let text = panic_text(|| messenger.with(disguised, |me, cx| cx.resolve(&mut me.0, Roar)));
    assert_mentions(&text, ["`Disguised`", "`Hero`"]);
}
