//! Finds the mistakes in a message that show in its own tokens.

use syn::{Attribute, Data};

use super::parse::Message;
use crate::errors::Errors;
use crate::names::{check_alias, check_name};

/// Also drops the options that it refuses, so that they cause no second error.
pub(super) fn message(Message { item, options }: &mut Message<'_>, errors: &mut Errors) {
    let inner_attributes: Vec<&Attribute> = match &item.data {
        Data::Struct(data) => data.fields.iter().flat_map(|field| &field.attrs).collect(),
        Data::Enum(data) => data.variants.iter().flat_map(|variant| &variant.attrs).collect(),
        Data::Union(data) => {
            errors.at(data.union_token, "a message cannot be a union: write a struct or an enum");
            Vec::new()
        }
    };
    for attribute in inner_attributes.into_iter().filter(|attribute| attribute.path().is_ident("message")) {
        errors.at(attribute, format!("`#[message(..)]` applies to the whole type: move it above `{}`", item.ident));
    }
    if let Some(lifetime) = item.generics.lifetimes().next() {
        let fix = "let it own its data, as a `String` or an `Rc`, or use `&'static`";
        errors.at(lifetime, format!("a message cannot borrow, because it may wait in a queue: {fix}"));
    }
    if let Some(sticky) = options.sticky.take_if(|_| options.mutable.is_some()) {
        let why = "late listeners would get a value that others had changed";
        errors.at(sticky, format!("a message cannot be both `sticky` and `mutable`, since {why}: remove one"));
    }
    if let Some(transient) = options.transient.take_if(|_| options.save.is_some()) {
        let fix = "keep `save` if it is part of the game, or `transient` if it only shows the game";
        errors.at(transient, format!("a message cannot be both `save` and `transient`: {fix}"));
    }
    if let Some(save) = options.save.take_if(|_| !item.generics.params.is_empty()) {
        let why = "its instances would share one stable name";
        errors
            .at(save, format!("`save` cannot go on a generic message, since {why}: declare one message for each type"));
    }
    options.name.iter().for_each(|name| check_name(name, errors));
    options.aliases.iter().for_each(|alias| check_alias(alias, errors));
}
