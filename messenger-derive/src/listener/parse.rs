//! Reads the options of `#[listener(..)]`.

use proc_macro2::TokenStream;
use syn::{Ident, Path, Type};

use crate::errors::Errors;
use crate::options::{self, CRATE, FOR, Valid, Written};
use crate::saved::{ALIAS, NAME, Names, SAVE};

const OPTIONS: &[Valid] = &[
    SAVE,
    Valid { key: "transient", example: "transient" },
    NAME,
    ALIAS,
    FOR,
    Valid { key: "old_saves", example: "old_saves = keep` or `old_saves = end" },
    CRATE,
];

#[derive(Clone, Copy)]
pub(super) enum OldSaves {
    Keep,
    End,
}

/// An option is kept with its key where an error may point at it.
#[derive(Default)]
pub(super) struct Options {
    pub(super) save: Option<Ident>,
    pub(super) transient: Option<Ident>,
    pub(super) names: Names,
    pub(super) listed: Option<(Ident, Vec<Type>)>,
    pub(super) old_saves: Option<(Ident, OldSaves)>,
    pub(super) krate: Option<Path>,
}

pub(super) fn options(list: TokenStream, errors: &mut Errors) -> Options {
    let (mut options, mut written) = (Options::default(), Vec::new());
    options::read(list, "#[listener(..)]", OPTIONS, &mut written, errors);
    for option in written {
        match option.key.to_string().as_str() {
            "save" => options.save = option.flag(errors),
            "transient" => options.transient = option.flag(errors),
            "name" | "alias" => options.names.read(&option, errors),
            "for" => options.listed = Some((option.key.clone(), option.types(errors))),
            "old_saves" => options.old_saves = old_saves(&option, errors).map(|choice| (option.key, choice)),
            _ => options.krate = option.path(errors),
        }
    }
    options
}

fn old_saves(option: &Written, errors: &mut Errors) -> Option<OldSaves> {
    match option.value::<Ident>(errors)?.to_string().as_str() {
        "keep" => Some(OldSaves::Keep),
        "end" => Some(OldSaves::End),
        _ => {
            option.refuse(errors);
            None
        }
    }
}
