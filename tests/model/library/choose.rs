//! Turns a program's values into types.

/// Evaluates an expression in which `$M` is the type of a `Kind`, and also makes one from a `Body`.
macro_rules! with_message {
    ($kind:expr, $M:ident => $body:expr) => {
        $crate::library::choose::with_message!($kind, $M => $body, for Hit Stab Vote Weather Music Move Ping Aim Scroll Pulse)
    };
    ($kind:expr, $M:ident => $body:expr, for $($name:ident)*) => {
        match $kind {
            $($crate::cast::Kind::$name => {
                use $crate::library::types::$name as $M;
                $body
            })*
            #[allow(unreachable_patterns, reason = "not every use lists every kind")]
            other => unreachable!("{other:?}"),
        }
    };
}

/// As [`with_message`], for any kind that can be heard.
macro_rules! with_heard {
    ($kind:expr, $M:ident => $body:expr) => {
        match $kind {
            $crate::cast::Kind::Added => {
                type $M = messenger::Added<$crate::library::types::Orc>;
                $body
            }
            $crate::cast::Kind::Removed => {
                type $M = messenger::Removed<$crate::library::types::Orc>;
                $body
            }
            sent => $crate::library::choose::with_message!(sent, $M => $body),
        }
    };
}

/// Evaluates an expression in which `$L` makes an actor of a species from its `Part`.
macro_rules! with_species {
    ($species:expr, $L:ident => $body:expr) => {
        with_species!($species, $L => $body, for Orc Elf Bard)
    };
    ($species:expr, $L:ident => $body:expr, for $($name:ident)*) => {
        match $species {
            $($crate::cast::Species::$name => {
                use $crate::library::types::$name as $L;
                $body
            })*
        }
    };
}

/// Evaluates an expression in which `$real` stands for a choice of categories.
macro_rules! with_categories {
    ($categories:expr, $real:ident => $body:expr) => {{
        use $crate::library::types::{Combat, Melee, Shop};
        with_categories!($categories, $real => $body, All messenger::All, Combat Combat, Melee Melee, Shop Shop,
            General messenger::General, MeleeAndShop (Melee, Shop), Lifecycle messenger::Lifecycle, Nothing ())
    }};
    ($categories:expr, $real:ident => $body:expr, $($name:ident $value:expr),*) => {
        match $categories {
            $($crate::cast::Categories::$name => {
                let $real = $value;
                $body
            })*
        }
    };
}

/// Evaluates an expression in which `$typed` is the typed id of an actor. Any other listener gives `None`.
macro_rules! with_actor {
    ($id:expr, $typed:ident => $body:expr) => {{
        use $crate::library::types::{Bard, Elf, Orc};
        match ($id.typed::<Orc>(), $id.typed::<Elf>(), $id.typed::<Bard>()) {
            (Some($typed), _, _) => Some($body),
            (_, Some($typed), _) => Some($body),
            (_, _, Some($typed)) => Some($body),
            _ => None,
        }
    }};
}

pub(crate) use {with_actor, with_categories, with_heard, with_message, with_species};
