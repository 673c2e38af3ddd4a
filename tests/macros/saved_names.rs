//! The stable names of listeners. Saves hold them, so they must never change.

use std::marker::PhantomData;

use messenger::__private::{OldSaves, SavedListener};
use messenger::prelude::*;
use serde::{Deserialize, Serialize};

#[listener(save)]
#[derive(Clone, Serialize, Deserialize)]
struct OrcChief;

#[derive(Clone, Serialize, Deserialize)]
#[listener(save, name = "gate", alias = "door", alias = "pool<door>", old_saves = keep)]
enum Portcullis {
    Up,
}

#[listener(save, alias = "heap", old_saves = end, for(
    Pool<OrcChief>,
    Pool::<u8>,
    self::Pool<Vec<(self::OrcChief, [u8; 2])>, 3,>,
    Pool<&'static str>,
))]
#[derive(Clone, Serialize, Deserialize)]
struct Pool<T, const N: usize = 1>(PhantomData<T>);

#[test]
fn the_default_is_the_types_name_in_snake_case() {
    let naming = OrcChief::NAMING;
    assert_eq!((naming.name, naming.rust_name, naming.aliases.len()), ("orc_chief", "OrcChief", 0));
    assert_eq!((naming.file, naming.line), (file!(), 11));
    assert_eq!(OrcChief::OLD_SAVES, OldSaves::Unsaid);
}

#[test]
fn options_give_the_name_and_the_aliases() {
    assert_eq!((Portcullis::NAMING.name, Portcullis::NAMING.aliases), ("gate", &["door", "pool<door>"][..]));
    assert_eq!(Portcullis::OLD_SAVES, OldSaves::Keep);
}

#[test]
fn each_instance_of_a_generic_type_has_its_own_name_and_aliases() {
    let naming = Pool::<OrcChief>::NAMING;
    assert_eq!((naming.name, naming.aliases), ("pool<orc_chief>", &["heap<orc_chief>"][..]));
    assert_eq!((naming.rust_name, Pool::<OrcChief>::OLD_SAVES), ("Pool<OrcChief>", OldSaves::End));
    assert_eq!(Pool::<u8>::NAMING.name, "pool<u8>");
    assert_eq!(Pool::<Vec<(OrcChief, [u8; 2])>, 3>::NAMING.name, "pool<vec<(self::orc_chief,[u8;2])>,3>");
    assert_eq!(Pool::<&str>::NAMING.name, "pool<&'static_str>");
}

#[test]
fn the_messenger_knows_each_declared_instance() {
    #[listener(transient, for(Shown<u8>, Shown<u16>))]
    struct Shown<T>(T);

    let mut messenger = Messenger::new();
    let pool = messenger.register(Pool::<u8>(PhantomData), ());
    let (listed, unlisted) = (messenger.register(Shown(0u16), ()), messenger.register(Shown(0u32), ()));
    assert!(messenger.set_owner(pool, listed).is_err(), "a saved listener cannot have a transient owner");
    assert!(messenger.set_owner(pool, unlisted).is_ok());
}
