//! A `#[wire(save)]` function gives a wire with all of `Wire`'s steps.

use messenger::prelude::*;

#[derive(Message)]
struct Pierced(u32);

#[derive(Message)]
struct Hurt(u32);

#[derive(Message)]
#[message(mutable)]
struct Damage(u32);

struct Armour;

#[derive(Default)]
struct Log(Vec<u32>);

#[handler]
impl OnHurt for Log {
    fn _on_hurt(&mut self, hurt: &Hurt, _: &mut Context) {
        self.0.push(hurt.0);
    }
}

#[test]
fn it_hears_its_source_and_maps_and_filters() {
    #[wire(save)]
    fn pierce(armour: Id<Armour>, log: Id<Log>, mut factor: u32) -> SavedWire {
        factor += 1;
        SavedWire::on::<Pierced>().from(armour).map(move |hit| Hurt(hit.0 * factor)).filter(|hurt| hurt.0 > 2).to(log)
    }

    let mut messenger = Messenger::new();
    let (armour, log) = (messenger.register(Armour, ()), messenger.register(Log::default(), ()));
    messenger.connect(pierce(armour, log, 1));
    messenger.broadcast(Pierced(9));
    for depth in [1, 2] {
        messenger.with(armour, |_, cx| cx.broadcast(Pierced(depth)));
    }
    assert_eq!(messenger[log].0, [4]);
}

#[test]
fn it_takes_a_priority_and_may_act_once() {
    #[wire(save)]
    fn add() -> SavedWire {
        SavedWire::on::<Damage>().modify(|damage, _| damage.0 += 1)
    }

    #[wire(save)]
    fn double_first_once() -> SavedWire {
        SavedWire::on::<Damage>().priority(1).once().modify(|damage, _| damage.0 *= 2)
    }

    let mut messenger = Messenger::new();
    messenger.connect(add());
    messenger.connect(double_first_once());
    assert_eq!([5, 5].map(|damage| messenger.ask(Damage(damage)).0), [11, 6]);
}

#[test]
fn it_posts_whether_it_acted_and_ends_with_its_owner() {
    #[wire(save)]
    fn report(owner: ListenerId) -> SavedWire {
        SavedWire::on::<Pierced>()
            .owner(owner)
            .filter(|hit| hit.0 > 5)
            .post(|acted, cx| cx.broadcast(Hurt(acted.into())))
            .run(|hit, cx| cx.broadcast(Hurt(hit.0)))
    }

    let mut messenger = Messenger::new();
    let (armour, log) = (messenger.register(Armour, ()), messenger.register(Log::default(), General));
    messenger.connect(report(armour.into()));
    messenger.broadcast(Pierced(3));
    messenger.broadcast(Pierced(7));
    messenger.remove(armour);
    messenger.broadcast(Pierced(8));
    assert_eq!(messenger[log].0, [0, 7, 1]);
}

#[test]
fn its_action_can_be_entered_again() {
    #[wire(save)]
    fn echo(log: Id<Log>) -> SavedWire {
        SavedWire::on::<Pierced>().call(log, |log, hit, cx| {
            if hit.0 > 0 {
                cx.resolve(log, Pierced(hit.0 - 1));
            }
            log.0.push(hit.0);
        })
    }

    let mut messenger = Messenger::new();
    let log = messenger.register(Log::default(), ());
    messenger.connect(echo(log));
    messenger.broadcast(Pierced(2));
    assert_eq!(messenger[log].0, [0, 1, 2]);
    assert_eq!(messenger.data_faults(), 0);
}

#[test]
#[should_panic = "cannot follow `.map`"]
fn it_cannot_modify_a_copy() {
    let _ = SavedWire::on::<Damage>().map(|damage| Damage(damage.0)).modify(|_, _| {});
}
