//! Permanent names.

use messenger::{KeyError, OwnerError};

use crate::common::*;

fn object(messenger: &mut Messenger, owner: Option<ListenerId>, key: Option<&str>) -> ListenerId {
    let id = messenger.group().into();
    if let Some(owner) = owner {
        messenger.set_owner(id, owner).unwrap();
    }
    if let Some(key) = key {
        messenger.set_key(id, key).unwrap();
    }
    id
}

/// An orc with this key, its hand without one, and a sword in that hand.
fn armed_orc(messenger: &mut Messenger, key: &str) -> [ListenerId; 3] {
    let orc = object(messenger, None, Some(key));
    let hand = object(messenger, Some(orc), None);
    [orc, hand, object(messenger, Some(hand), Some("sword"))]
}

#[test]
fn a_path_joins_the_keys_of_the_keyed_owners_and_its_own() {
    let mut messenger = Messenger::new();
    let [orc, hand, sword] = armed_orc(&mut messenger, "orc-17");
    assert_eq!(messenger.path(sword).as_deref(), Some("orc-17/sword"));
    assert_eq!(messenger.path(hand), None);
    assert_eq!((messenger.find("orc-17"), messenger.find("orc-17/sword")), (Some(orc), Some(sword)));
    for missing in ["sword", "orc-17/shield", "orc-17//sword", ""] {
        assert_eq!(messenger.find(missing), None, "{missing:?}");
    }
}

#[test]
fn a_key_is_not_empty_a_dot_or_two_and_holds_no_slash() {
    let mut messenger = Messenger::new();
    let orc = object(&mut messenger, None, Some("orc"));
    for key in ["", ".", "..", "a/b", "/"] {
        assert!(matches!(messenger.set_key(orc, key), Err(KeyError::Invalid { .. })), "{key:?}");
        assert_eq!(messenger.find("orc"), Some(orc));
    }
    for key in ["...", "épée de bois", "a.b"] {
        messenger.set_key(orc, key).unwrap();
        assert_eq!(messenger.find(key), Some(orc));
    }
}

#[test]
fn a_path_in_use_is_an_error_until_its_listener_is_removed() {
    let mut messenger = Messenger::new();
    let [orc, _, sword] = armed_orc(&mut messenger, "orc");
    let spare = object(&mut messenger, Some(orc), None);
    assert_mentions(&messenger.set_key(spare, "sword").unwrap_err().to_string(), ["orc/sword"]);
    assert_eq!(messenger.set_key(sword, "sword"), Ok(()));

    messenger.remove(sword);
    assert_eq!(messenger.find("orc/sword"), None);
    assert_eq!(messenger.set_key(spare, "sword"), Ok(()));
}

#[test]
fn a_handler_can_give_the_key_of_a_listener_that_it_removed_to_another() {
    let mut messenger = Messenger::new();
    let old = object(&mut messenger, None, Some("player"));
    let new = messenger.run(|cx| {
        cx.remove(old);
        let new = cx.group();
        cx.set_key(new, "player").unwrap();
        new
    });
    assert_eq!(messenger.find("player"), Some(new.into()));
}

#[test]
fn a_second_key_renames_the_listener_and_its_parts() {
    let mut messenger = Messenger::new();
    let [orc, _, sword] = armed_orc(&mut messenger, "orc");
    messenger.set_key(orc, "chief").unwrap();
    assert_eq!(messenger.path(sword).as_deref(), Some("chief/sword"));
    assert_eq!((messenger.find("orc/sword"), messenger.find("chief/sword")), (None, Some(sword)));
}

#[test]
fn a_first_key_moves_the_parts_under_it() {
    let mut messenger = Messenger::new();
    let [_, hand, sword] = armed_orc(&mut messenger, "orc");
    messenger.set_key(hand, "hand").unwrap();
    assert_eq!((messenger.find("orc/sword"), messenger.find("orc/hand/sword")), (None, Some(sword)));
}

#[test]
fn paths_follow_a_change_of_owner() {
    let mut messenger = Messenger::new();
    let [_, hand, sword] = armed_orc(&mut messenger, "orc");
    let hero = object(&mut messenger, None, Some("hero"));
    messenger.set_owner(hand, hero).unwrap();
    assert_eq!((messenger.find("orc/sword"), messenger.find("hero/sword")), (None, Some(sword)));
}

#[test]
fn a_change_of_owner_that_makes_paths_clash_is_an_error_and_changes_nothing() {
    let mut messenger = Messenger::new();
    let [orc, hand, sword] = armed_orc(&mut messenger, "orc");
    let [hero, _, heirloom] = armed_orc(&mut messenger, "hero");
    for moved in [hand, sword] {
        let error = messenger.set_owner(moved, hero).unwrap_err();
        assert!(matches!(error, OwnerError::PathInUse { path, .. } if path == "hero/sword"));
    }
    assert_eq!((messenger.find("orc/sword"), messenger.find("hero/sword")), (Some(sword), Some(heirloom)));
    assert_eq!(messenger.owner(hand), Some(orc));
    assert_eq!(messenger.set_owner(sword, orc), Ok(()), "a path does not clash with itself");
}

#[test]
fn a_first_key_becomes_the_scope_of_parts_at_any_depth_and_a_later_one_renames_it() {
    let mut messenger = Messenger::new();
    let [level, room, door] = [(); 3].map(|()| messenger.group());
    messenger.set_owner(room, level).unwrap();
    messenger.set_owner(door, room).unwrap();
    messenger.set_key(level, "cave").unwrap();
    messenger.set_key(level, "keep").unwrap();
    messenger.set_key(door, "gate").unwrap();
    assert_eq!(messenger.path(door).as_deref(), Some("keep/gate"));
}
