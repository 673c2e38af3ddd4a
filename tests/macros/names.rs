//! Generated names are public API, and stable names are in users' saves.

use messenger::prelude::*;

struct Listener;

macro_rules! pinned {
    ($($message:ident => $handler_trait:ident, $method:ident, $stable:literal;)*) => {
        $(
            #[derive(Message)]
            struct $message;

            #[handler]
            impl $handler_trait for Listener {
                fn $method(&mut self, _: &$message, _: &mut Context) {}
            }
        )*

        #[test]
        fn traits_methods_and_stable_names_follow_the_type_name() {
            let mut messenger = Messenger::new();
            messenger.register(Listener, General);
            $(
                assert_eq!($message.name(), $stable);
                assert_eq!(messenger.broadcast($message).heard, 1);
            )*
        }
    };
}

pinned! {
    Tick => OnTick, _on_tick, "general.tick";
    ItemDelivered => OnItemDelivered, _on_item_delivered, "general.item_delivered";
    HTTPError => OnHTTPError, _on_http_error, "general.http_error";
    OpenUI => OnOpenUI, _on_open_ui, "general.open_ui";
    Player2Joined => OnPlayer2Joined, _on_player2_joined, "general.player2_joined";
    Move2D => OnMove2D, _on_move2_d, "general.move2_d";
    PvPStart => OnPvPStart, _on_pv_p_start, "general.pv_p_start";
    OnFire => OnOnFire, _on_on_fire, "general.on_fire";
    X => OnX, _on_x, "general.x";
    _Hidden => On_Hidden, _on_hidden, "general.hidden";
    r#Raw => OnRaw, _on_raw, "general.raw";
    ÉtéVenu => OnÉtéVenu, _on_été_venu, "general.été_venu";
}

#[derive(Category)]
struct Combat;

#[derive(Category)]
#[category(parent = Combat)]
struct CloseQuarters;

#[derive(Category)]
#[category(parent = CloseQuarters, name = "blades", alias = "swords", alias = "combat.swords")]
struct r#Knives;

#[test]
fn a_stable_name_is_the_category_path_and_then_the_name() {
    #[derive(Message)]
    #[message(category = CloseQuarters)]
    struct OrcAttack;

    #[derive(Message)]
    #[message(category = All)]
    struct Quit;

    assert_eq!(OrcAttack.name(), "combat.close_quarters.orc_attack");
    assert_eq!(Quit.name(), "quit");
}

#[test]
fn only_the_name_option_changes_a_stable_name() {
    #[derive(Message)]
    #[message(category = Knives, name = "Stab-2", alias = "general.stab", alias = "combat.stab")]
    struct Stab;

    #[derive(Message)]
    #[message(method = _on_turn_2d)]
    struct Turn2D;

    assert_eq!(Stab.name(), "combat.close_quarters.blades.Stab-2");
    assert_eq!(Turn2D.name(), "general.turn2_d");
}

#[test]
fn the_instances_of_a_generic_message_share_a_stable_name() {
    #[derive(Message)]
    struct Changed<T>(T);

    assert_eq!([Changed(1).name(), Changed("one").name()], ["general.changed"; 2]);
}
