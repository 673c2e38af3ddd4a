//! Deep trees, which must neither overflow the stack nor take quadratic time.

use std::time::Duration;

use messenger::prelude::*;

use crate::assert_usable;

const DEPTH: usize = 100_000;

#[derive(Message)]
struct Tug;

struct Link;

#[handler]
impl OnTug for Link {
    fn _on_tug(&mut self, _: &Tug, _: &mut Context) {}
}

fn works_from_end_to_end(mut messenger: Messenger, top: Id<Link>, bottom: Id<Link>) {
    messenger.set_key(top, "top").unwrap();
    messenger.set_key(bottom, "bottom").unwrap();
    assert_eq!(messenger.path(bottom).unwrap(), "top/bottom");
    assert!(messenger.set_owner(top, bottom).is_err());
    assert_eq!(messenger.send_to(top, Tug).heard, DEPTH);
    messenger.set_enabled(top, false);
    assert_eq!(messenger.broadcast(Tug).heard, 0);
    messenger.set_enabled(top, true);
    messenger.schedule(Tug, Timer::after(Duration::from_secs(1)).to(bottom));
    assert_eq!(messenger.pause(Timers::of(top)), 1);

    let wire = messenger.connect(Wire::on::<Tug>().from(top).run(|_, _| {}));
    messenger.with(bottom, |_, cx| cx.enqueue(Tug));
    messenger.remove(top);
    assert_eq!((messenger.ids::<Link>(), messenger.contains(wire)), (vec![], true));
    messenger.process();
    assert!(!messenger.contains(wire));
    assert_usable(&mut messenger);
}

#[test]
fn an_owner_chain_built_from_the_top() {
    let mut messenger = Messenger::new();
    let top = messenger.register(Link, All);
    let bottom = (1..DEPTH).fold(top, |owner, _| messenger.register_in(owner, Link, All));
    works_from_end_to_end(messenger, top, bottom);
}

#[test]
fn an_owner_chain_built_from_the_bottom() {
    let mut messenger = Messenger::new();
    let bottom = messenger.register(Link, All);
    let top = (1..DEPTH).fold(bottom, |part, _| {
        let owner = messenger.register(Link, All);
        messenger.set_owner(part, owner).unwrap();
        owner
    });
    works_from_end_to_end(messenger, top, bottom);
}

macro_rules! nested {
    ($last:ident) => {};
    ($parent:ident $child:ident $($rest:ident)*) => {
        #[derive(Category)]
        #[category(parent = $parent)]
        struct $child;
        nested!($child $($rest)*);
    };
}

nested!(All C1 C2 C3 C4 C5 C6 C7 C8 C9 C10 C11 C12 C13 C14 C15 C16 C17 C18 C19 C20 C21 C22 C23 C24 C25 C26 C27 C28 C29 C30 C31 C32 C33 C34 C35 C36 C37 C38 C39 C40 C41 C42 C43 C44 C45 C46 C47 C48 C49 C50);

#[test]
fn categories_fifty_deep() {
    #[derive(Message)]
    #[message(category = C50)]
    struct Deep;

    #[handler]
    impl OnDeep for Link {
        fn _on_deep(&mut self, _: &Deep, _: &mut Context) {}
    }

    let mut messenger = Messenger::new();
    let link = messenger.register(Link, C1);
    assert_eq!(messenger.broadcast(Deep).heard, 1);
    messenger.unlisten(link, C25);
    assert_eq!(messenger.broadcast(Deep).heard, 0);
    assert_eq!(Deep.name().split('.').count(), 51);
}
