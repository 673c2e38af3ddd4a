//! Generic messages and generic listeners.

use std::fmt::Display;

use messenger::prelude::*;

#[derive(Message)]
struct Changed<T: Clone = u8>(T)
where
    T: Display;

#[derive(Message)]
#[message(mutable)]
struct Row<T, const N: usize = 2>([T; N]);

#[test]
fn each_instance_of_a_generic_message_has_its_own_handler() {
    struct Log(Vec<String>);

    #[handler]
    impl OnChanged for Log {
        fn _on_changed(&mut self, changed: &Changed, _: &mut Context) {
            self.0.push(format!("number {}", changed.0));
        }
    }

    #[handler]
    impl OnChanged<&'static str> for Log {
        fn _on_changed(&mut self, changed: &Changed<&'static str>, _: &mut Context) {
            self.0.push(format!("text {}", changed.0));
        }
    }

    let mut messenger = Messenger::new();
    let log = messenger.register(Log(Vec::new()), General);
    messenger.broadcast(Changed("a"));
    messenger.broadcast(Changed(1_u8));
    assert_eq!(messenger.broadcast(Changed(1.5)).heard, 0);
    assert_eq!(messenger[log].0, ["text a", "number 1"]);
}

#[test]
fn a_lifetime_in_the_messages_arguments_may_be_left_out() {
    struct Length(usize);

    #[handler]
    impl OnChanged<&str> for Length {
        fn _on_changed(&mut self, changed: &Changed<&str>, _: &mut Context) {
            self.0 = changed.0.len();
        }
    }

    let mut messenger = Messenger::new();
    let length = messenger.register(Length(0), General);
    messenger.broadcast(Changed("four"));
    assert_eq!(messenger[length].0, 4);
}

#[test]
fn listed_listeners_each_hear_their_own_instance() {
    struct Filler<T, const N: usize = 2>(T);

    #[handler(for(Filler<u8>, Filler<char, 3>,), priority = N as i32)]
    impl<T, const N: usize> OnRow<T, N> for Filler<T, N>
    where
        T: Copy,
    {
        fn _on_row(&mut self, row: &mut Row<T, N>, _: &mut Context) {
            row.0.fill(self.0);
        }
    }

    let mut messenger = Messenger::new();
    messenger.register(Filler::<u8>(7), General);
    messenger.register(Filler::<char, 3>('x'), General);
    assert_eq!(messenger.ask(Row([0_u8; 2])).0, [7; 2]);
    assert_eq!(messenger.ask(Row([' '; 3])).0, ['x'; 3]);
    assert_eq!(messenger.ask(Row([0_u8; 3])).0, [0; 3]);
}

#[test]
fn a_parameter_may_follow_from_a_bound_on_the_listener() {
    struct Source<I>(I);

    #[handler(for(Source<std::ops::Range<u8>>))]
    impl<T, I: Iterator<Item = T>> OnRow<T> for Source<I> {
        fn _on_row(&mut self, row: &mut Row<T>, _: &mut Context) {
            row.0.iter_mut().zip(&mut self.0).for_each(|(cell, value)| *cell = value);
        }
    }

    let mut messenger = Messenger::new();
    messenger.register(Source(4..9_u8), General);
    assert_eq!(messenger.ask(Row([0_u8; 2])).0, [4, 5]);
}

#[test]
fn a_parameter_that_is_only_in_the_message_is_subscribed_by_hand() {
    struct Log(String);

    #[handler(manual)]
    impl<T: Clone + Display> OnChanged<T> for Log {
        fn _on_changed(&mut self, changed: &Changed<T>, _: &mut Context) {
            self.0 += &changed.0.to_string();
        }
    }

    let mut messenger = Messenger::new();
    let log = messenger.register(Log(String::new()), ());
    messenger.subscribe::<Changed<char>, _>(log);
    messenger.subscribe::<Changed<u8>, _>(log);
    messenger.broadcast(Changed('a'));
    messenger.broadcast(Changed(true));
    messenger.broadcast(Changed(1_u8));
    assert_eq!(messenger[log].0, "a1");
}

#[test]
fn bounds_may_name_self_and_allow_unsized_types() {
    trait Measured {
        fn size(&self) -> usize;
    }

    #[derive(Message)]
    struct Parcel<T: ?Sized>(Box<T>)
    where
        Self: Measured;

    impl Measured for Parcel<str> {
        fn size(&self) -> usize {
            self.0.len()
        }
    }

    struct Scales(usize);

    #[handler]
    impl OnParcel<str> for Scales {
        fn _on_parcel(&mut self, parcel: &Parcel<str>, _: &mut Context) {
            self.0 += parcel.size();
        }
    }

    let mut messenger = Messenger::new();
    let scales = messenger.register(Scales(0), General);
    messenger.broadcast(Parcel::<str>("four".into()));
    assert_eq!(messenger[scales].0, 4);
}

#[test]
fn a_wrapper_may_handle_whatever_its_content_does() {
    struct Count(u32);
    struct Twice<L>(L);

    #[handler]
    impl OnChanged for Count {
        fn _on_changed(&mut self, _: &Changed, _: &mut Context) {
            self.0 += 1;
        }
    }

    #[handler(for(Twice<Twice<Count>>))]
    impl<L: OnChanged> OnChanged for Twice<L> {
        fn _on_changed(&mut self, changed: &Changed, cx: &mut Context) {
            self.0._on_changed(changed, cx);
            self.0._on_changed(changed, cx);
        }
    }

    let mut messenger = Messenger::new();
    let id = messenger.register(Twice(Twice(Count(0))), General);
    messenger.broadcast(Changed(0_u8));
    assert_eq!(messenger[id].0.0.0, 4);
}
