//! Picking timers out without having kept their ids.

use crate::common::*;

struct Fight {
    messenger: Messenger,
    orc: Id<Group>,
    /// The orc's roar, its keyed stab, its sword's keyed stab, an elf's stab and nobody's keyed roar.
    timers: [TimerId; 5],
}

fn fight() -> Fight {
    let mut messenger = Messenger::new();
    let (orc, elf, ui) = (messenger.group(), messenger.group(), messenger.add_clock("ui"));
    let sword = messenger.register_in(orc, "sword", ());
    let timers = [
        messenger.schedule(Roar, Timer::after(ms(5)).owner(orc)),
        messenger.schedule(Stab, Timer::after(ms(4)).owner(orc).key("lunge")),
        messenger.schedule(Stab, Timer::after(ms(3)).owner(sword).key("swing").on(ui)),
        messenger.schedule(Stab, Timer::after(ms(2)).owner(elf).to(orc)),
        messenger.schedule(Roar, Timer::after(ms(0)).key("swing")),
    ];
    Fight { messenger, orc, timers }
}

#[track_caller]
fn assert_selects<const N: usize>(select: fn(&Fight) -> Timers, expected: [usize; N]) {
    let fight = fight();
    let (selection, expected) = (select(&fight), expected.map(|index| fight.timers[index]));
    let mut messenger = fight.messenger;
    assert_eq!(messenger.timers(selection.clone()).map(|timer| timer.id).collect::<Vec<_>>(), expected);

    assert_eq!(messenger.pause(selection.clone()), N);
    let paused = messenger.timers(Timers::all()).filter(|timer| timer.paused);
    assert_eq!(paused.map(|timer| timer.id).collect::<Vec<_>>(), expected);
    assert_eq!(messenger.resume(selection.clone()), N);

    assert_eq!(messenger.cancel(selection), N);
    for timer in fight.timers {
        assert_eq!(messenger.timer(timer).is_none(), expected.contains(&timer));
    }
}

#[test]
fn all_is_every_timer_on_every_clock() {
    assert_selects(|_| Timers::all(), [0, 1, 2, 3, 4]);
}

#[test]
fn an_owner_has_its_parts_timers_but_not_those_aimed_at_it() {
    assert_selects(|fight| Timers::of(fight.orc), [0, 1, 2]);
}

#[test]
fn a_kind_or_a_key_narrows_a_selection() {
    assert_selects(|_| Timers::all().kind::<Stab>(), [1, 2, 3]);
    assert_selects(|_| Timers::all().key("swing"), [2, 4]);
    assert_selects(|_| Timers::all().kind::<Ping>(), []);
    assert_selects(|fight| Timers::of(fight.orc).kind::<Stab>(), [1, 2]);
    assert_selects(|fight| Timers::of(fight.orc).key("swing"), [2]);
    assert_selects(|fight| Timers::of(fight.orc).key("swing").kind::<Roar>(), []);
}

#[test]
fn an_id_is_a_selection_of_one() {
    assert_selects(|fight| fight.timers[3].into(), [3]);
}

#[test]
fn only_the_timers_that_changed_are_counted() {
    let Fight { mut messenger, orc, .. } = fight();
    assert_eq!(messenger.pause(Timers::of(orc)), 3);
    assert_eq!(messenger.pause(Timers::all().kind::<Stab>()), 1);
    assert_eq!(messenger.resume(Timers::all()), 4);
}

#[test]
fn a_kind_finds_its_timers_as_they_come_and_go() {
    let (mut messenger, mut dice) = (Messenger::new(), Dice(1));
    let mut timers: Vec<(TimerId, bool)> = Vec::new();
    for _ in 0..2_000 {
        let timer = Timer::after(ms(1 + dice.below(40)));
        match dice.below(12) {
            0..4 => timers.push((messenger.schedule(Stab, timer), true)),
            4..8 => timers.push((messenger.schedule(Roar, timer), false)),
            8 => messenger.advance(ms(3)),
            9 if dice.below(20) == 0 => messenger.shrink_to_fit(),
            _ => timers.get(dice.below(60) as usize).into_iter().for_each(|&(timer, _)| _ = messenger.cancel(timer)),
        }
        timers.retain(|&(timer, _)| messenger.timer(timer).is_some());
        let stabs: Vec<_> = timers.iter().filter(|(_, is_stab)| *is_stab).map(|&(timer, _)| timer).collect();
        assert_eq!(messenger.timers(Timers::all().kind::<Stab>()).map(|it| it.id).collect::<Vec<_>>(), stabs);
    }
}
