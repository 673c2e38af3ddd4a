//! Reads the options of `#[handler(..)]`.

use proc_macro2::TokenStream;
use syn::{Expr, Ident, Path, Type};

use crate::errors::Errors;
use crate::options::{self, CRATE, FOR, Valid};

const OPTIONS: &[Valid] =
    &[Valid { key: "priority", example: "priority = 10" }, FOR, Valid { key: "manual", example: "manual" }, CRATE];

#[derive(Default)]
pub(super) struct Options {
    pub(super) priority: Option<Expr>,
    /// The `for` itself, and its types.
    pub(super) listed: Option<(Ident, Vec<Type>)>,
    pub(super) manual: Option<Ident>,
    pub(super) krate: Option<Path>,
}

pub(super) fn options(list: TokenStream, errors: &mut Errors) -> Options {
    let (mut options, mut written) = (Options::default(), Vec::new());
    options::read(list, "#[handler(..)]", OPTIONS, &mut written, errors);
    for option in written {
        match option.key.to_string().as_str() {
            "priority" => options.priority = option.value(errors),
            "for" => options.listed = Some((option.key.clone(), option.types(errors))),
            "manual" => options.manual = option.flag(errors),
            _ => options.krate = option.path(errors),
        }
    }
    options
}
