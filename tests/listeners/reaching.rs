//! Reading and changing listeners, from the game loop and from a handler.

use std::rc::Rc;

use crate::common::*;

#[test]
fn an_id_reaches_its_listener() {
    let mut messenger = Messenger::new();
    let [a, b] = [1_u32, 2].map(|number| messenger.register(number, ()));
    *messenger.get_mut(a).unwrap() += 10;
    messenger[b] += 20;
    assert_eq!((messenger[a], messenger.get(b)), (11, Some(&22)));
    assert!(messenger.contains(a));
}

#[test]
fn iteration_is_in_the_order_of_registration_though_places_are_used_again() {
    let mut messenger = Messenger::new();
    let [first, second, third] = [1_u32, 2, 3].map(|number| messenger.register(number, ()));
    messenger.register("another type", ());
    messenger.remove(first);
    let fourth = messenger.register(4_u32, ());

    assert_eq!(messenger.ids::<u32>(), [second, third, fourth]);
    let mut seen = Vec::new();
    for (id, number) in messenger.iter_mut::<u32>() {
        *number *= 10;
        seen.push(id);
    }
    assert_eq!(seen, [second, third, fourth]);
    assert_eq!(messenger.iter::<u32>().collect::<Vec<_>>(), [(second, &20), (third, &30), (fourth, &40)]);
    assert_eq!(messenger.iter::<u8>().count(), 0);
}

#[test]
fn a_handler_reaches_every_listener_but_the_running_one() {
    let (mut messenger, [a, b, c]) = with_probes(["a", "b", "c"]);
    messenger[b].on(Ping(1), move |cx| {
        assert!(cx.get(b).is_none() && cx.get_mut(b).is_none());
        assert!(cx.contains(b));
        assert_eq!(cx.get(a).unwrap().name, "a");
        assert_eq!(cx.iter::<Probe>().map(|(id, _)| id).collect::<Vec<_>>(), [a, c]);
        assert_eq!(cx.iter_mut::<Probe>().map(|(id, _)| id).collect::<Vec<_>>(), [a, c]);
        cx.get_mut(c).unwrap().name = "renamed";
    });
    messenger.broadcast(Ping(1));
    assert_log(["a: Ping(1)", "b: Ping(1)", "renamed: Ping(1)"]);
}

#[test]
fn listeners_and_messages_need_neither_send_nor_clone() {
    #[derive(Message)]
    struct Gift(Rc<u32>);

    struct Keeper(Vec<Rc<u32>>);

    #[handler]
    impl OnGift for Keeper {
        fn _on_gift(&mut self, gift: &Gift, _: &mut Context) {
            self.0.push(Rc::clone(&gift.0));
        }
    }

    let mut messenger = Messenger::new();
    let keeper = messenger.register(Keeper(Vec::new()), All);
    messenger.broadcast(Gift(Rc::new(1)));
    messenger.enqueue(Gift(Rc::new(2)));
    messenger.process();
    messenger.schedule(Gift(Rc::new(3)), Timer::after(ms(1)));
    messenger.advance(ms(1));
    assert_eq!(messenger[keeper].0, [1, 2, 3].map(Rc::new));
}

#[test]
fn the_first_of_a_type_leaves_out_the_running_one() {
    let (mut messenger, [a, _]) = with_probes(["a", "b"]);
    assert_eq!(messenger.first::<Probe>().unwrap().name, "a");
    assert_eq!(messenger.first::<u8>(), None);
    messenger.with(a, |_, cx| cx.first_mut::<Probe>().unwrap().name = "second");
    messenger.remove(a);
    assert_eq!(messenger.first::<Probe>().unwrap().name, "second");
}
