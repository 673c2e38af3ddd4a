//! A handler may reach its trait and its message by any name.

use messenger::prelude::*;

mod rules {
    #[derive(messenger::Message)]
    pub struct Damage(pub u32);
}

fn total_after_damage<L: 'static>(listener: L, total: fn(&L) -> u32) -> u32 {
    let mut messenger = Messenger::new();
    let id = messenger.register(listener, General);
    messenger.broadcast(rules::Damage(7));
    total(&messenger[id])
}

#[test]
fn both_may_be_imported_under_names_one_letter_away() {
    use rules::{Damage as Damaged, OnDamage as OnDamaged};
    struct Health(u32);

    #[handler]
    impl OnDamaged for Health {
        fn _on_damage(&mut self, damage: &Damaged, _: &mut Context) {
            self.0 += damage.0;
        }
    }

    assert_eq!(total_after_damage(Health(0), |health| health.0), 7);
}

#[test]
fn nothing_need_keep_its_usual_name() {
    use messenger::{Context as Cx, handler as hears};
    use rules::OnDamage as Hurts;
    type Blow = rules::Damage;
    struct Health(u32);

    #[hears]
    impl Hurts for Health {
        fn _on_damage(&mut self, blow: &Blow, _: &mut Cx<'_>) {
            self.0 += blow.0;
        }
    }

    assert_eq!(total_after_damage(Health(0), |health| health.0), 7);
}

#[test]
fn a_trait_named_by_its_path_is_in_scope_within_its_impl() {
    type Lent<'a, 'b> = &'a mut Context<'b>;
    struct Health(u32);
    struct Armoured(Health);

    #[handler]
    impl rules::OnDamage for Health {
        fn _on_damage(&mut self, damage: &rules::Damage, _: Lent<'_, '_>) {
            self.0 += damage.0;
        }
    }

    #[handler]
    impl self::rules::OnDamage for Armoured {
        fn _on_damage(&mut self, damage: &rules::Damage, cx: &mut Context) {
            self.0._on_damage(&rules::Damage(damage.0 - 2), cx);
        }
    }

    assert_eq!(total_after_damage(Armoured(Health(0)), |armoured| armoured.0.0), 5);
}

#[test]
fn messages_of_one_name_in_two_modules_stay_apart() {
    mod other {
        #[derive(messenger::Message)]
        #[message(name = "wear")]
        pub struct Damage;
    }
    struct Health(u32);

    #[handler]
    impl rules::OnDamage for Health {
        fn _on_damage(&mut self, damage: &rules::Damage, _: &mut Context) {
            self.0 += damage.0;
        }
    }

    #[handler]
    impl other::OnDamage for Health {
        fn _on_damage(&mut self, _: &other::Damage, _: &mut Context) {
            self.0 += 100;
        }
    }

    let mut messenger = Messenger::new();
    let health = messenger.register(Health(0), General);
    messenger.broadcast(rules::Damage(7));
    messenger.broadcast(other::Damage);
    assert_eq!(messenger[health].0, 107);
}
