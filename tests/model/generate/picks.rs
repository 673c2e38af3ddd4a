//! Random arguments, which are the same in every theme.

use proptest::option::weighted as maybe;
use proptest::prelude::*;
use proptest::sample::select;
use proptest::strategy::Union;

use super::{PLANS, SCRIPTS, choice};
use crate::cast::Categories;
use crate::program::*;

pub fn saving_step() -> impl Strategy<Value = SavingStep> {
    choice! {
        3 => Just(SavingStep::Save),
        2 => who().prop_map(SavingStep::SaveOwned),
        3 => (0..2_usize).prop_map(SavingStep::Restore),
        2 => (who(), 0..2_usize).prop_map(|(who, snapshot)| SavingStep::RestoreOwned(who, snapshot)),
    }
}

pub fn timer() -> impl Strategy<Value = TimerSpec> {
    let every = (1..6_u64, maybe(0.25, ticks()), maybe(0.5, 0..4_u32), any::<bool>());
    let when = choice! {
        4 => ticks().prop_map(When::After),
        1 => (0..20_u64).prop_map(When::At),
        3 => every.prop_map(|(period, first, times, catch_up)| When::Every { period, first, times, catch_up }),
    };
    let owner = choice! {
        4 => Just(Owner::Default),
        1 => Just(Owner::Nobody),
        2 => who().prop_map(Owner::Is),
    };
    (when, target(), maybe(0.3, recent()), owner, maybe(0.3, key()))
        .prop_map(|(when, target, clock, owner, key)| TimerSpec { when, target, clock, owner, key })
}

pub fn spawn() -> impl Strategy<Value = HandlerCall> {
    (maybe(0.3, (key(), any::<bool>())), 0..PLANS).prop_map(|(named, plan)| match named {
        Some((name, restart)) => HandlerCall::SpawnAs { name, restart, plan },
        None => HandlerCall::Spawn(plan),
    })
}

pub fn who() -> impl Strategy<Value = Who> {
    use Who::*;
    select(
        &[Me, Me, Me, Sender, Recent(0), Recent(1), Recent(1), Recent(2), Recent(2), Recent(3), Recent(4), Recent(7)][..],
    )
}

pub fn categories() -> impl Strategy<Value = Categories> {
    use Categories::*;
    select(&[All, All, All, All, All, All, Combat, Melee, Shop, General, MeleeAndShop, Lifecycle, Nothing][..])
}

pub fn target() -> impl Strategy<Value = To> {
    maybe(0.35, (who(), select(&[Reach::Parts, Reach::Parts, Reach::Only, Reach::Upward][..])))
}

pub fn clock_name() -> impl Strategy<Value = &'static str> {
    select(&["main", "ui", "turns", "zone", "cave", "sky", "sea", "dream"][..])
}

pub fn listener_key() -> impl Strategy<Value = &'static str> {
    select(&["a", "b", "c", "a", "b", "c", "d", "a/b"][..])
}

pub fn key() -> impl Strategy<Value = &'static str> {
    select(&["x", "y"][..])
}

pub fn script() -> impl Strategy<Value = Script> {
    0..SCRIPTS
}

pub fn recent() -> impl Strategy<Value = Recent> {
    0..4_usize
}

pub fn ticks() -> impl Strategy<Value = Ticks> {
    0..6_u64
}
