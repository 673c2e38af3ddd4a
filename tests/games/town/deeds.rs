//! One random change to the game, made by the loop, a handler or a task. The ids that it picks may be stale.

use std::collections::BTreeMap;

use messenger::Lifecycle;
use messenger::prelude::*;

use super::cast::*;
use super::dice::Dice;
use crate::log::note;

/// Adds an id to one of the ledger's maps, unless it is there.
fn enter<K: Ord>(cx: &mut Context, id: K, name: u32, map: fn(&mut Ledger) -> &mut BTreeMap<K, u32>) {
    map(cx.first_mut().unwrap()).entry(id).or_insert(name);
}

fn ledger<'a>(cx: &'a Context) -> &'a Ledger {
    cx.first().unwrap()
}

fn node(dice: &mut Dice, ledger: &Ledger) -> Option<ListenerId> {
    match dice.below(8) {
        0 | 1 => dice.pick(&ledger.groups).map(Into::into),
        2 => dice.pick(&ledger.wires),
        _ => dice.pick(&ledger.units).map(Into::into),
    }
}

fn target(dice: &mut Dice, id: ListenerId) -> Target {
    [id.into(), Target::only(id), Target::upward(id)][dice.below(3) as usize]
}

pub fn act(dice: &mut Dice, cx: &mut Context) {
    let count = &mut cx.first_mut::<Ledger>().unwrap().count;
    *count += 1;
    let (name, deed) = (*count, [arrange, arrange, send, send, time, time, code][dice.below(7) as usize]);
    deed(dice, name, cx);
}

pub fn add_unit(dice: &mut Dice, name: u32, cx: &mut Context) {
    let unit = Unit { name, dice: dice.split(), glow: 0.0 };
    let id = match node(dice, ledger(cx)).filter(|_| dice.one_in(2)) {
        Some(owner) => cx.register_in(owner, unit, Town),
        None if dice.one_in(3) => cx.register(unit, News),
        None => cx.register(unit, All),
    };
    enter(cx, id, name, |ledger| &mut ledger.units);
}

fn arrange(dice: &mut Dice, name: u32, cx: &mut Context) -> Option<()> {
    let (one, other, unit) = (node(dice, ledger(cx))?, node(dice, ledger(cx))?, dice.pick(&ledger(cx).units)?);
    match dice.below(19) {
        0..=3 => add_unit(dice, name, cx),
        4 => {
            let group = cx.group();
            enter(cx, group, name, |ledger| &mut ledger.groups);
        }
        5 => note(format!("removes: {}", cx.remove(one))),
        6 | 7 => note(format!("owns: {}", cx.set_owner(one, other).is_ok())),
        8 | 9 => note(format!("keys: {}", cx.set_key(one, format!("k{}", dice.below(5))).is_ok())),
        10 => cx.set_priority(one, dice.below(3) as i32 - 1),
        11 => cx.set_enabled(one, !dice.one_in(3)),
        12 => note(format!("listens: {}", cx.listen(unit, Town))),
        13 => note(format!("unlistens: {}", cx.unlisten(unit, News))),
        14 => note(format!("unsubscribes: {}", cx.unsubscribe::<Poke>(unit))),
        15 => drop(cx.guard(one)),
        16 => note(format!("subscribes: {}", cx.subscribe::<Poke, _>(unit))),
        17 => {
            let (clock, newcomer) = (dice.pick(&ledger(cx).clocks)?, Unit { name, dice: dice.split(), glow: 0.0 });
            let newcomer = cx.register(newcomer, All);
            cx.set_clock(newcomer, clock);
            enter(cx, newcomer, name, |ledger| &mut ledger.units);
        }
        _ => {
            let crier = *cx.ids::<Crier>().first()?;
            _ = if dice.one_in(3) { cx.unlisten(crier, Lifecycle) } else { cx.listen(crier, Lifecycle) };
        }
    }
    Some(())
}

fn send(dice: &mut Dice, name: u32, cx: &mut Context) -> Option<()> {
    let (to, unit) = (node(dice, ledger(cx)).map(|id| target(dice, id))?, dice.pick(&ledger(cx).units));
    match dice.below(14) {
        0 => cx.broadcast(Poke { force: name }),
        1 => cx.send_to(to, Toll(name)),
        2 => cx.broadcast(Weather(name)),
        3 => cx.enqueue(Weather(name)),
        4 => cx.enqueue(Poke { force: name }),
        5 => cx.enqueue_to(to, Poke { force: name }),
        6 | 7 => cx.enqueue(Moved(name)),
        8 => cx.enqueue_to(to, Moved(name)),
        9 => cx.enqueue(Rumour(unit)),
        10 if dice.one_in(3) => cx.forget::<Weather>(),
        12 => cx.ask_then(Toll(name), |toll, _| note(format!("is later answered {toll:?}"))),
        13 => _ = cx.clear_queue(News),
        _ => {
            cx.enqueue(Poke { force: name });
            if let Some(me) = cx.id().typed::<Unit>() {
                cx.remove(me);
            }
        }
    }
    Some(())
}

fn timer(dice: &mut Dice, cx: &Context) -> Timer {
    let (span, ledger) = (STEP * dice.below(8), ledger(cx));
    let mut timer = match dice.below(6) {
        0 => Timer::at(cx.now() + span),
        1 => Timer::every(span + STEP).times(3),
        2 => Timer::every(span + STEP * 2).first_after(STEP),
        3 => Timer::every(STEP / 2).times(5).missed(if dice.one_in(2) { Missed::Once } else { Missed::CatchUp }),
        _ => Timer::after(span),
    };
    if let Some(id) = node(dice, ledger).filter(|_| !dice.one_in(4)) {
        timer = timer.to(target(dice, id));
    }
    if let Some(clock) = dice.pick(&ledger.clocks).filter(|_| dice.one_in(3)) {
        timer = timer.on(clock);
    }
    timer = match (dice.below(4), node(dice, ledger)) {
        (0, Some(owner)) => timer.owner(owner),
        (1, _) => timer.unowned(),
        _ => timer,
    };
    if dice.one_in(3) { timer.key("alarm") } else { timer }
}

fn time(dice: &mut Dice, name: u32, cx: &mut Context) -> Option<()> {
    let (id, clock) = (node(dice, ledger(cx))?, dice.pick(&ledger(cx).clocks).unwrap_or(ClockId::MAIN));
    let (old, span) = (dice.pick(&ledger(cx).timers), STEP * (1 + dice.below(5)));
    match dice.below(22) {
        sort @ 0..=6 => {
            let timer = timer(dice, cx);
            let timer = match sort {
                0 => cx.schedule(Toll(name), timer),
                1 => cx.schedule(Rumour(id.typed()), timer),
                _ => cx.schedule(Poke { force: name }, timer),
            };
            enter(cx, timer, name, |ledger| &mut ledger.timers);
        }
        7 => note(format!("cancels {}", cx.cancel(old?))),
        8 => note(format!("pauses {}", cx.pause(old?))),
        9 => note(format!("resumes {}", cx.resume(old?))),
        10 => note(format!("resets {}", cx.reset(old?, span))),
        11 => note(format!("retimes {}", cx.retime(old?, span))),
        12 | 13 if cx.contains(id) => {
            let clock = cx.own_clock(id);
            enter(cx, clock, name, |ledger| &mut ledger.clocks);
        }
        14 => _ = cx.clock_mut(clock).set_speed([0.333, 1.0, 2.5][dice.below(3) as usize]),
        15 => cx.clock_mut(clock).pause_for(span),
        16 if dice.one_in(2) => cx.clock_mut(clock).pause(),
        16 => cx.clock_mut(clock).resume(),
        17 => {
            let named = cx.add_clock(["day", "tide"][dice.below(2) as usize]);
            enter(cx, named, name, |ledger| &mut ledger.clocks);
            cx.set_clock(id, named);
        }
        18 if ledger(cx).has_passing_clocks => {
            let named = cx.add_clock_in(clock, format!("c{name}"));
            enter(cx, named, name, |ledger| &mut ledger.clocks);
        }
        19 if ledger(cx).has_passing_clocks => note(format!("removes a clock: {}", cx.remove_clock(clock))),
        20 => note(format!("cancels {}", cx.cancel(Timers::of(id).kind::<Toll>()))),
        21 => note(format!("pauses {}", cx.pause(Timers::all().key("alarm")))),
        _ => {}
    }
    Some(())
}

fn code(dice: &mut Dice, name: u32, cx: &mut Context) -> Option<()> {
    let (unit, source) = (dice.pick(&ledger(cx).units)?, dice.pick(&ledger(cx).units)?);
    let (task, wire) = (dice.pick(&ledger(cx).tasks), dice.pick(&ledger(cx).wires));
    match dice.below(14) {
        sort @ 0..=3 => {
            let task = match sort {
                0 => cx.start(patrol(name, unit, dice.split())),
                1 => cx.start(oversee(name, task)),
                2 => cx.start_as("job", Overlap::Restart, errand(name, 4)),
                _ => cx.start_as("job", Overlap::Skip, oversee(name, task)),
            };
            enter(cx, task, name, |ledger| &mut ledger.tasks);
        }
        4 => note(format!("aborts: {}", cx.abort(task?))),
        sort @ 5..=9 => {
            let wire = cx.connect(match sort {
                5 | 6 => echo(Some(source).filter(|_| dice.one_in(2)), unit, dice.one_in(2), dice.below(3) as i32),
                7 => forecast(name),
                _ => overhear(source, name),
            });
            enter(cx, wire, name, |ledger| &mut ledger.wires);
        }
        12 | 13 => {
            let wire = cx.connect(requite(source, unit, name));
            enter(cx, wire, name, |ledger| &mut ledger.wires);
        }
        10 => cx.set_enabled(wire?, dice.one_in(2)),
        _ => note(format!("cuts: {}", cx.remove(wire?))),
    }
    Some(())
}
