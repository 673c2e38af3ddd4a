//! Generated code assumes nothing about the place where it lands.

use messenger::{AnyMessage, General, Messenger};

#[no_implicit_prelude]
#[allow(dead_code, non_camel_case_types, non_upper_case_globals, unused_macros)]
mod hostile {
    struct Option;
    struct Some;
    struct None;
    struct Context;
    struct Handler;
    struct Sized;
    struct i32;
    struct u32;
    struct str;
    mod core {}
    mod messenger {}
    const message: () = ();
    const cx: () = ();

    macro_rules! line {
        () => {};
    }

    #[derive(::messenger::Category)]
    pub struct Outer;

    #[derive(::messenger::Category)]
    #[category(parent = Outer)]
    pub struct Inner;

    #[derive(::messenger::Message)]
    #[message(category = Inner, max_age_ms = 5)]
    pub struct M;

    pub struct L;

    #[::messenger::handler(priority = 1)]
    impl OnM for L {
        fn _on_m(&mut self, _: &M, _: &mut ::messenger::Context<'_>) {}
    }
}

#[test]
fn there_need_be_no_prelude_and_its_names_may_be_taken() {
    let mut messenger = Messenger::new();
    messenger.register(hostile::L, hostile::Outer);
    assert_eq!(messenger.broadcast(hostile::M).heard, 1);
}

#[test]
fn every_part_may_come_from_a_macro_fragment() {
    macro_rules! declare {
        ($visibility:vis $message:ident in $category:ty, $parent:path, $name:literal, $age:expr) => {
            #[derive(messenger::Category)]
            #[category(parent = $parent)]
            $visibility struct Nested;

            #[derive(messenger::Message)]
            #[message(category = $category, name = $name, max_age_ms = $age)]
            $visibility struct $message;
        };
    }

    macro_rules! listen {
        ($handler_trait:path, $listener:ty, $message:ty, $context:ty, $priority:expr, $this:ident => $body:block) => {
            #[messenger::handler(priority = $priority * 2, for($listener))]
            impl $handler_trait for $listener {
                fn _on_ping(&mut $this, _: $message, _: $context) $body
            }
        };
    }

    struct Count(u32);
    declare!(pub(crate) Ping in Nested, messenger::General, "knock", 250);
    listen!(OnPing, Count, &Ping, &mut messenger::Context, 1 + 1, self => { self.0 += 1 });

    let mut messenger = Messenger::new();
    let count = messenger.register(Count(0), General);
    messenger.broadcast(Ping);
    assert_eq!((messenger[count].0, Ping.name()), (1, "general.nested.knock"));
}

#[test]
fn one_macro_call_may_declare_a_chain_of_categories() {
    macro_rules! chain {
        ($($child:ident in $parent:ident),*) => {$(
            #[derive(messenger::Category)]
            #[category(parent = $parent)]
            struct $child;
        )*};
    }

    chain!(C in B, B in A, A in General);

    #[derive(messenger::Message)]
    #[message(category = C)]
    struct Deep;

    assert_eq!(Deep.name(), "general.a.b.c.deep");
}

mod shop {
    use messenger::prelude::*;

    #[derive(Category)]
    struct Backroom;

    #[derive(Message)]
    #[message(category = Backroom)]
    pub struct Opened;

    #[derive(Message)]
    struct Secret;

    pub struct Keeper(pub u32);

    #[handler]
    impl OnOpened for Keeper {
        fn _on_opened(&mut self, _: &Opened, cx: &mut Context) {
            cx.broadcast(Secret);
        }
    }

    #[handler]
    impl OnSecret for Keeper {
        fn _on_secret(&mut self, _: &Secret, _: &mut Context) {
            self.0 += 1;
        }
    }
}

#[test]
fn public_types_may_use_private_categories_and_messages() {
    let mut messenger = Messenger::new();
    let keeper = messenger.register(shop::Keeper(0), messenger::All);
    messenger.broadcast(shop::Opened);
    assert_eq!(messenger[keeper].0, 1);
}
