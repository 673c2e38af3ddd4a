//! `#[task]`.

mod check;
mod exits;
mod expand;
mod rounds;

use proc_macro2::TokenStream;
use quote::quote;

use crate::arguments::check::is_function;
use crate::arguments::expand::{Expansion, stand_in};
use crate::arguments::parse::{self, Kind};
use crate::errors::Errors;
use crate::options::{CRATE, Valid};
use crate::saved::{ALIAS, NAME, SAVE};

const TASK: Kind = Kind {
    noun: "task",
    options: &[SAVE, NAME, ALIAS, Valid { key: "version", example: "version = 2" }, CRATE],
    example: "async fn pattern(task: SavedTask, boss: Id<Boss>) { .. }",
    transient: "start it with `cx.spawn_transient(..)`",
};

pub(crate) fn attribute(options: TokenStream, item: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let Some(function) = is_function(&item, &TASK, &mut errors) else { return quote!(#errors #item) };
    let options = parse::options(options, &TASK, &mut errors);
    let has_rounds = rounds::check(&function.block, &mut errors);
    let expansion = match check::task(&function, &TASK, &mut errors) {
        Some((handle, arguments)) => {
            expand::task(&Expansion::new(&function, &options, &arguments), handle, options.version, has_rounds)
        }
        None => stand_in(&function, check::given_by_caller(&function.sig), &quote!(TaskCall), &options),
    };
    quote!(#errors #expansion)
}
