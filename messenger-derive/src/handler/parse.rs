//! Reads the options of `#[handler(..)]`.

use std::collections::HashSet;

use proc_macro2::TokenStream;
use quote::ToTokens;
use syn::parse::{ParseStream, Parser};
use syn::punctuated::Punctuated;
use syn::{Expr, Ident, Path, Token, Type, parenthesized};

use crate::errors::Errors;
use crate::options::{self, CRATE, Valid, Written};

const OPTIONS: &[Valid] = &[
    Valid { key: "priority", example: "priority = 10" },
    Valid { key: "for", example: "for(Pool<Orc>, Pool<Arrow>)" },
    Valid { key: "manual", example: "manual" },
    CRATE,
];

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
            "for" => options.listed = Some((option.key.clone(), types(&option, errors))),
            "manual" => options.manual = option.flag(errors),
            _ => options.krate = option.path(errors),
        }
    }
    options
}

fn types(option: &Written, errors: &mut Errors) -> Vec<Type> {
    let list = |input: ParseStream<'_>| {
        let types;
        parenthesized!(types in input);
        Punctuated::<Type, Token![,]>::parse_terminated(&types)
    };
    let types = Vec::from_iter(list.parse2(option.rest.clone()).unwrap_or_default());
    if types.is_empty() {
        option.refuse(errors);
    }
    let mut seen = HashSet::new();
    for repeated in types.iter().filter(|ty| !seen.insert(ty.to_token_stream().to_string())) {
        errors.at(repeated, "this type is listed twice: remove one");
    }
    types
}
