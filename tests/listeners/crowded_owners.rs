//! Owners of so many parts that they are searched by shortcuts, which must find what a walk over them all would.

use messenger::Target;

use crate::common::*;

#[derive(Message)]
#[message(mutable)]
struct Roll(Vec<ListenerId>);

#[derive(Message)]
struct Alarm;

struct Sentry;
struct Barrel;

#[handler]
impl OnRoll for Sentry {
    fn _on_roll(&mut self, roll: &mut Roll, cx: &mut Context) {
        roll.0.push(cx.id());
    }
}

fn is_within(messenger: &Messenger, id: ListenerId, owner: ListenerId) -> bool {
    std::iter::successors(Some(id), |&it| messenger.owner(it)).any(|it| it == owner)
}

/// Three rooms of barrels, the last of them inside the first.
fn rooms(messenger: &mut Messenger, barrels: usize) -> [ListenerId; 3] {
    let rooms = [(); 3].map(|()| ListenerId::from(messenger.group()));
    messenger.set_owner(rooms[2], rooms[0]).unwrap();
    (0..barrels).for_each(|_| rooms.iter().for_each(|&room| _ = messenger.register_in(room, Barrel, ())));
    rooms
}

#[test]
fn parts_that_move_between_them_are_found_exactly_where_they_now_are() {
    for seed in 0..20 {
        let (mut messenger, mut dice) = (Messenger::new(), Dice(seed));
        let rooms = rooms(&mut messenger, 40);
        let mut sentries: Vec<ListenerId> = Vec::new();
        for _ in 0..150 {
            let all = [&rooms[..], &rooms, &sentries].concat();
            let [one, other] = [(); 2].map(|()| all[dice.below(all.len() as u64) as usize]);
            match dice.below(8) {
                0 | 1 if sentries.len() < 8 => sentries.push(messenger.register_in(other, Sentry, ()).into()),
                2 if !rooms.iter().any(|&room| is_within(&messenger, room, one)) => _ = messenger.remove(one),
                // A move that would make a cycle is refused.
                _ => _ = messenger.set_owner(one, other),
            }
            sentries.retain(|&sentry| messenger.contains(sentry));
            // Not every time, so that one may leave and come back between two questions.
            for room in rooms.into_iter().filter(|_| dice.below(3) == 0) {
                let within =
                    sentries.iter().copied().filter(|&sentry| is_within(&messenger, sentry, room)).collect::<Vec<_>>();
                assert_eq!(messenger.ask_to(room, Roll(Vec::new())).0, within, "seed {seed}");
                let oldest = sentries.iter().copied().find(|&sentry| messenger.owner(sentry) == Some(room));
                assert_eq!(messenger.part::<Sentry>(room).map(ListenerId::from), oldest, "seed {seed}");
            }
        }
    }
}

#[test]
fn a_sentry_moves_with_an_owner_of_thousands() {
    let mut messenger = Messenger::new();
    let [first, second, inner] = rooms(&mut messenger, 2_000);
    let sentry = ListenerId::from(messenger.register_in(inner, Sentry, ()));
    let rolls = |messenger: &mut Messenger| [first, second].map(|room| messenger.ask_to(room, Roll(Vec::new())).0);
    assert_eq!(rolls(&mut messenger), [vec![sentry], vec![]]);
    messenger.set_owner(inner, second).unwrap();
    assert_eq!(rolls(&mut messenger), [vec![], vec![sentry]]);
}

#[test]
fn a_task_that_was_not_waiting_as_it_moved_away_hears_nothing_of_its_former_owner() {
    #[derive(Message, Clone)]
    struct Bell;

    let mut messenger = Messenger::new();
    let [former, present, _] = rooms(&mut messenger, 40);
    let sleeper = messenger.register_in(former, Barrel, ());
    messenger.with(sleeper, |_, cx| {
        cx.spawn(async |task| {
            task.next::<Bell>().await;
            task.next_frame().await;
            task.next::<Bell>().await;
        })
    });
    assert_eq!(messenger.send_to(former, Bell).heard, 1);
    messenger.set_owner(sleeper, present).unwrap();
    messenger.advance(ms(1));
    assert_eq!([former, present].map(|room| messenger.send_to(room, Bell).heard), [0, 1]);
}

#[test]
fn a_wire_that_moves_hears_upward_messages_at_its_new_owner() {
    let mut messenger = Messenger::new();
    let [first, second, _] = rooms(&mut messenger, 40);
    let wire = messenger.connect(Wire::on::<Alarm>().run(|_, _| {}));
    let heard =
        |messenger: &mut Messenger| [first, second].map(|it| messenger.send_to(Target::upward(it), Alarm).heard);
    assert_eq!(heard(&mut messenger), [0, 0]);
    messenger.set_owner(wire, first).unwrap();
    assert_eq!(heard(&mut messenger), [1, 0]);
    messenger.set_owner(wire, second).unwrap();
    assert_eq!(heard(&mut messenger), [0, 1]);
}

#[test]
fn a_key_picks_the_timers_of_their_parts_and_no_others() {
    let mut messenger = Messenger::new();
    let [outer, other, inner] = rooms(&mut messenger, 40);
    let sentry = messenger.register_in(inner, Sentry, ()).into();
    for owner in [outer, other, sentry] {
        messenger.schedule(Alarm, Timer::after(ms(5)).owner(owner).key("watch"));
    }
    messenger.schedule(Alarm, Timer::after(ms(5)).key("watch"));
    messenger.schedule(Alarm, Timer::after(ms(5)).owner(sentry).key("rest"));
    assert_eq!(messenger.cancel(Timers::of(outer).key("watch").kind::<Roll>()), 0);
    assert_eq!(messenger.cancel(Timers::of(outer).key("watch")), 2);
    assert_eq!(messenger.cancel(Timers::all().key("watch")), 2);
}
