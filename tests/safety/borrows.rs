//! Changing the storage while parts of it are borrowed.

use messenger::prelude::*;

#[derive(Message)]
struct Poke;

type Trick = fn(&mut Node, &mut Context);

struct Node {
    text: String,
    trick: Trick,
}

fn node(trick: Trick) -> Node {
    Node { text: "intact".to_owned(), trick }
}

#[handler]
impl OnPoke for Node {
    fn _on_poke(&mut self, _: &Poke, cx: &mut Context) {
        (self.trick)(self, cx);
        self.text.push('!');
    }
}

#[test]
fn registering_thousands_moves_neither_the_running_listener_nor_its_dispatch_list() {
    let mut messenger = Messenger::new();
    let grower = messenger.register(node(|_, cx| (0..5_000).for_each(|_| _ = cx.register(node(|_, _| {}), All))), All);
    let neighbour = messenger.register(node(|_, _| {}), All);
    assert_eq!(messenger.broadcast(Poke).heard, 2);
    assert_eq!([&messenger[grower].text, &messenger[neighbour].text], ["intact!"; 2]);
}

#[test]
fn a_listener_that_removes_itself_keeps_its_room_while_it_runs() {
    let mut messenger = Messenger::new();
    let replace_self: Trick = |this, cx| {
        cx.remove(cx.id());
        cx.register(Node { text: "successor".to_owned(), trick: |_, _| {} }, All);
        assert_eq!(this.text, "intact");
    };
    messenger.register(node(replace_self), All);
    messenger.broadcast(Poke);
    assert_eq!(messenger.iter::<Node>().map(|(_, node)| &node.text).collect::<Vec<_>>(), ["successor"]);
}

fn assert_cannot_reach_itself(_: &mut Node, cx: &mut Context) {
    let me = cx.me::<Node>();
    assert!(cx.get(me).is_none() && cx.get_mut(me).is_none());
    assert!(cx.iter::<Node>().all(|(id, _)| id != me) && cx.iter_mut::<Node>().all(|(id, _)| id != me));
    cx.with_state(|_: &mut u8, cx| assert!(cx.get(me).is_none() && cx.try_state::<u8>().is_none()));
    *cx.state::<u8>() += 1;
}

#[test]
fn no_way_of_running_a_listener_lets_it_alias_itself() {
    let (mut messenger, mut checks) = (Messenger::new(), 0_u8);
    let id = messenger.register(node(assert_cannot_reach_itself), All);
    messenger.connect(Wire::on::<Poke>().to(id));
    messenger.connect(Wire::on::<Poke>().call(id, |node, _, cx| assert_cannot_reach_itself(node, cx)));
    let mut lent = messenger.lend(&mut checks);
    lent.broadcast(Poke);
    lent.send_to(id, Poke);
    lent.with(id, assert_cannot_reach_itself);
    lent.with(id, |_, cx| cx.spawn(async move |task| _ = task.with(id, assert_cannot_reach_itself).await));
    assert_eq!(checks, 6);
}

#[test]
fn every_listener_of_a_type_can_be_borrowed_at_once() {
    let mut messenger = Messenger::new();
    let ids: Vec<_> = (0..10).map(|_| messenger.register(node(|_, _| {}), ())).collect();
    messenger.remove(ids[2]);
    messenger.register(node(|_, _| {}), ());
    let mut all: Vec<_> = messenger.iter_mut::<Node>().collect();
    all.iter_mut().for_each(|(_, node)| node.text.push('?'));
    assert_eq!(all.iter().filter(|(_, node)| node.text == "intact?").count(), 10);
}

#[test]
fn lent_state_is_out_of_reach_after_a_panic_or_a_forgotten_loan() {
    let mut messenger = Messenger::new();
    let mut state = Box::new(1_u8);
    #[expect(clippy::forget_non_drop, reason = "that it needs no drop is what is tested")]
    std::mem::forget(messenger.lend(&mut *state));
    let panicking = || messenger.lend(&mut *state).run(|cx| cx.with_state(|_: &mut u8, _| panic!("while lent")));
    assert!(std::panic::catch_unwind(std::panic::AssertUnwindSafe(panicking)).is_err());
    drop(state);
    assert!(messenger.run(|cx| cx.try_state::<u8>().is_none()));
}
