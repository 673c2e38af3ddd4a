//! What `#[listener]`, `#[task]` and `#[wire]` generate assumes nothing about the place where it lands.

use messenger::prelude::*;

#[derive(Message)]
#[message(mutable)]
pub struct Sum(pub u8);

fn sum(wire: SavedWire) -> u8 {
    let mut messenger = Messenger::new();
    messenger.connect(wire);
    messenger.ask(Sum(0)).0
}

#[no_implicit_prelude]
#[allow(dead_code, non_camel_case_types, non_upper_case_globals, unused_macros)]
mod hostile {
    struct Option;
    struct Box;
    struct Clone;
    struct Future;
    struct Arguments;
    struct SavedListener;
    struct TaskCall;
    struct u32;
    mod core {}
    mod messenger {}
    mod serde {}
    const task: () = ();

    macro_rules! line {
        () => {};
    }

    #[::messenger::listener(transient)]
    pub struct Shown;

    #[::messenger::listener(save)]
    #[derive(::core::clone::Clone, ::serde::Serialize, ::serde::Deserialize)]
    #[serde(crate = "::serde")]
    pub struct Kept;

    #[::messenger::task(save)]
    pub async fn r#loop(r#async: ::messenger::SavedTask, mut r#type: u8) {
        r#type += 1;
        loop {
            r#type += 1;
        }
    }

    #[::messenger::wire(save)]
    pub fn r#fn(r#type: u8) -> ::messenger::SavedWire {
        ::messenger::SavedWire::on::<super::Sum>().modify(move |sum, _| sum.0 += r#type)
    }
}

#[test]
fn there_need_be_no_prelude_and_its_names_may_be_taken() {
    let _ = hostile::r#loop(0);
    assert_eq!(sum(hostile::r#fn(3)), 3);
}

/// Every lint that generated code could trip is an error here.
#[forbid(unsafe_code)]
#[deny(clippy::pedantic, clippy::nursery, missing_docs, unused, unused_qualifications, unused_lifetimes)]
#[deny(single_use_lifetimes, unused_results, trivial_bounds)]
pub mod strict {
    use messenger::prelude::*;

    /// A listener.
    #[deprecated]
    #[listener(transient)]
    pub struct Old;

    /// A task.
    #[task(save)]
    #[expect(clippy::future_not_send)]
    pub async fn idle(task: SavedTask, mut frames: u8) {
        loop {
            task.next_frame().await;
            frames = frames.saturating_add(1);
        }
    }

    /// A wire.
    #[wire(save)]
    pub fn add(amount: u8) -> SavedWire {
        SavedWire::on::<super::Sum>().modify(move |sum, _| sum.0 += amount)
    }
}

#[test]
#[allow(deprecated)]
fn strict_lints_find_nothing() {
    let _ = (strict::Old, strict::idle(0));
    assert_eq!(sum(strict::add(2)), 2);
}

mod renamed {
    pub use messenger as engine;
}

#[test]
fn every_part_may_come_from_a_macro_fragment() {
    macro_rules! declare {
        ($visibility:vis $wire:ident, $task:ident($name:ident: $ty:ty) $body:block, $pool:ty, $version:expr) => {
            #[listener(transient, for($pool), crate = $crate::saved_surroundings::renamed::engine)]
            struct Pool<T>(T);

            #[wire(save, crate = $crate::saved_surroundings::renamed::engine)]
            $visibility fn $wire($name: $ty, other: $ty) -> SavedWire {
                SavedWire::on::<Sum>().modify(move |sum, _| sum.0 += $name + other)
            }

            #[task(save, version = $version, crate = $crate::saved_surroundings::renamed::engine)]
            $visibility async fn $task(task: SavedTask, mut $name: $ty) $body
        };
    }

    declare!(pub(crate) add_both, count(laps: u8) { loop { laps += 1 } }, Pool<u8>, 2);
    let _ = count(Pool(1).0);
    assert_eq!(sum(add_both(1, 2)), 3);
}

#[test]
fn they_may_be_associated_functions_and_call_themselves() {
    struct Boss;

    impl Boss {
        #[task(save)]
        async fn split(_task: SavedTask, depth: u8) {
            let _ = Boss::split(depth + 1);
        }

        #[wire(save)]
        fn rounded_up(amount: u8) -> SavedWire {
            struct Even(u8);

            impl Even {
                fn new(amount: u8) -> Option<Self> {
                    amount.is_multiple_of(2).then_some(Self(amount))
                }
            }

            let Some(Even(amount)) = Even::new(amount) else { return Boss::rounded_up(amount + 1) };
            SavedWire::on::<Sum>().modify(move |sum, _| sum.0 += amount)
        }
    }

    let _ = Boss::split(0);
    assert_eq!(sum(Boss::rounded_up(3)), 4);
}

#[test]
fn arguments_take_serdes_attributes_and_cfg() {
    #[derive(Clone, Default)]
    struct Unsaved(u8);

    #[wire(save)]
    fn add_all(
        #[serde(skip)] skipped: Unsaved,
        #[cfg_attr(all(), serde(skip))] also_skipped: Unsaved,
        #[cfg(any())] absent: Missing,
        #[cfg(test)] present: u8,
        #[allow(unused_variables)] unused: u8,
    ) -> SavedWire {
        SavedWire::on::<Sum>().modify(move |sum, _| sum.0 += skipped.0 + also_skipped.0 + present)
    }

    assert_eq!(sum(add_all(Unsaved(1), Unsaved(2), 4, 8)), 7);
}
