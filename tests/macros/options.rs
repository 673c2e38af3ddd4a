//! Every way of writing an option.

use messenger::prelude::*;

#[test]
fn the_method_may_have_any_name() {
    struct Log(Vec<&'static str>);

    macro_rules! heard_through {
        ($($method:ident)*) => {$({
            #[derive(Message)]
            #[message(method = $method)]
            struct Tick;

            #[handler]
            impl OnTick for Log {
                fn $method(&mut self, _: &Tick, _: &mut Context) {
                    self.0.push(stringify!($method));
                }
            }

            let mut messenger = Messenger::new();
            let log = messenger.register(Log(Vec::new()), General);
            messenger.broadcast(Tick);
            assert_eq!(messenger[log].0, [stringify!($method)]);
        })*};
    }

    heard_through!(_on_tick on_tick _on_tik _on_ticks tick handle r#loop clone);
}

#[test]
fn a_priority_is_any_constant_expression() {
    #[derive(Message)]
    #[message(mutable)]
    struct RollCall(Vec<i32>);

    const EARLY: i32 = 10;
    struct Sum<const A: i32, const B: i32>;
    struct Seat<const N: i32>;

    impl<const A: i32, const B: i32> Sum<A, B> {
        const VALUE: i32 = A + B;
    }

    impl Seat<6> {
        const OWN: i32 = 3;
    }

    macro_rules! seats {
        ($($seat:literal: ($($option:tt)*))*) => {{
            $(
                #[handler($($option)*)]
                impl OnRollCall for Seat<$seat> {
                    fn _on_roll_call(&mut self, roll: &mut RollCall, _: &mut Context) {
                        roll.0.push($seat);
                    }
                }
            )*
            let mut messenger = Messenger::new();
            $(messenger.register(Seat::<$seat>, General);)*
            messenger.ask(RollCall(Vec::new())).0
        }};
    }

    let order = seats! {
        1: (priority = i32::MIN)
        2: (priority=-1)
        3: ()
        4: (priority = EARLY * 2 + 1,)
        5: (priority = Sum::<2, 3>::VALUE, crate = ::messenger)
        6: (priority = Self::OWN)
        7: (priority = if EARLY > 5 { 1 << 8 } else { 0 })
    };
    assert_eq!(order, [7, 4, 5, 6, 3, 2, 1]);
}

#[test]
fn options_may_be_spread_over_attributes_and_conditions() {
    #[derive(Category)]
    #[category()]
    struct Weather;

    #[derive(Message, Debug, PartialEq)]
    #[message(category = Weather,)]
    #[cfg_attr(test, message(sticky, max_age_ms = 1_000))]
    #[cfg_attr(not(test), message(mutable))]
    struct Wind(u8);

    let mut messenger = Messenger::new();
    messenger.broadcast(Wind(3));
    assert_eq!(messenger.latest(), Some(&Wind(3)));
    assert_eq!(Wind(3).name(), "weather.wind");
}

#[test]
fn a_manual_handler_hears_only_once_subscribed_and_keeps_its_priority() {
    #[derive(Message)]
    #[message(mutable)]
    struct RollCall(String);

    struct Usual;
    struct Manual;

    #[handler]
    impl OnRollCall for Usual {
        fn _on_roll_call(&mut self, roll: &mut RollCall, _: &mut Context) {
            roll.0.push('u');
        }
    }

    #[handler(manual, priority = 1)]
    impl OnRollCall for Manual {
        fn _on_roll_call(&mut self, roll: &mut RollCall, _: &mut Context) {
            roll.0.push('m');
        }
    }

    let mut messenger = Messenger::new();
    messenger.register(Usual, General);
    assert!(messenger.try_register(Manual, General).is_err());
    let manual = messenger.register(Manual, ());
    assert_eq!(messenger.ask(RollCall(String::new())).0, "u");
    assert!(messenger.subscribe::<RollCall, _>(manual));
    assert_eq!(messenger.ask(RollCall(String::new())).0, "mu");
}

#[test]
fn coalescing_replaces_unless_a_function_merges() {
    #[derive(Message)]
    #[message(coalesce(overtake))]
    struct Aim(i32);

    #[derive(Message)]
    #[message(coalesce(merge = Self::absorb), by_type)]
    struct Moved(i32);

    impl Moved {
        fn absorb(&mut self, newer: Self) {
            self.0 = self.0 * 10 + newer.0;
        }
    }

    #[derive(Message)]
    #[message(transient, coalesce(merge = |old, new| old.0.extend(new.0), overtake))]
    struct Batch<T>(Vec<T>);

    fn flags<M: Message>() -> [bool; 4] {
        [M::__OPTIONS.coalesce, M::__OPTIONS.overtake, M::__OPTIONS.by_type, M::__OPTIONS.transient]
    }

    let (mut aim, mut moved, mut batch) = (Aim(1), Moved(1), Batch(vec![1]));
    aim.__coalesce(Aim(2));
    moved.__coalesce(Moved(2));
    batch.__coalesce(Batch(vec![2]));
    assert_eq!((aim.0, moved.0, batch.0), (2, 12, vec![1, 2]));
    assert_eq!(flags::<Aim>(), [true, true, false, false]);
    assert_eq!(flags::<Moved>(), [true, false, true, false]);
    assert_eq!(flags::<Batch<u8>>(), [true, true, false, true]);
}

#[test]
fn clone_is_found_where_the_messages_own_bounds_ensure_it() {
    #[derive(Message, Clone)]
    struct Plain(u8);

    #[derive(Message)]
    struct Unique;

    #[derive(Message, Clone)]
    struct Bounded<T: Clone>(T);

    #[derive(Message, Clone)]
    struct Unbounded<T>(T);

    assert_eq!(Plain::__cloner().map(|clone| clone(&Plain(3)).0), Some(3));
    assert_eq!(Bounded::__cloner().map(|clone| clone(&Bounded('a')).0), Some('a'));
    assert!(Unique::__cloner().is_none());
    assert!(Unbounded::<Unique>::__cloner().is_none());
}
