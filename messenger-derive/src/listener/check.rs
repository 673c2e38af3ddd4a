//! Finds the mistakes in a listener's declaration that show in its own tokens.

use proc_macro2::TokenStream;
use syn::{DeriveInput, Item, PathArguments, Type, parse_quote};

use super::parse::Options;
use crate::errors::Errors;
use crate::names::snake_case_tokens;
use crate::syntax::{bare, first_word, type_text};

/// A concrete type to declare.
pub(super) struct Instance {
    pub(super) ty: Type,
    /// What its stable name has after that of the generic type, such as `<orc>`.
    pub(super) suffix: String,
}

pub(super) fn is_type(item: &TokenStream, errors: &mut Errors) -> Option<DeriveInput> {
    const PLACE: &str = "`#[listener(..)]` goes on a struct or an enum";
    match syn::parse2(item.clone()) {
        Ok(Item::Struct(item)) => return Some(item.into()),
        Ok(Item::Enum(item)) => return Some(item.into()),
        Ok(Item::Impl(block)) => {
            errors.at(block.impl_token, format!("{PLACE}: move it to the type. A handler's impl takes `#[handler]`"));
        }
        Ok(_) => errors.at(first_word(item), format!("{PLACE}: move it to the listener's own type")),
        // The compiler will say what is wrong with the syntax.
        Err(_) => {}
    }
    None
}

/// Also drops the options that it refuses, so that they cause no second error.
pub(super) fn options(options: &mut Options, item: &DeriveInput, errors: &mut Errors) {
    // An option that could not be read may have been meant as one of the two.
    if options.save.is_none() && options.transient.is_none() && errors.count() == 0 {
        let fix =
            "`#[listener(save)]` if it is part of the game, or `#[listener(transient)]` if it only shows the game";
        errors.at(&item.ident, format!("say whether `{}` is saved: write {fix}", item.ident));
    }
    if let Some(transient) = options.transient.clone().filter(|_| options.save.is_some()) {
        let fix = "keep `save` if it is part of the game, or `transient` if it only shows the game";
        errors.at(transient, format!("a listener cannot be both `save` and `transient`: {fix}"));
        options.save = None;
    } else if let Some((key, _)) = options.old_saves.take_if(|_| options.transient.is_some()) {
        errors.at(key, "a `transient` listener stays through every load: remove `old_saves`");
    }
    if let Some(second) =
        item.attrs.iter().find(|it| it.path().segments.last().is_some_and(|it| it.ident == "listener"))
    {
        errors.at(second, "a type takes one `#[listener(..)]`: put all of its options in the first");
        (options.save, options.transient) = (None, None);
    }
}

pub(super) fn instances(item: &DeriveInput, options: &Options, errors: &mut Errors) -> Vec<Instance> {
    let ident = &item.ident;
    if let Some(lifetime) = item.generics.lifetimes().next() {
        let fix = "let it own its data, as a `String` or an `Rc`, or use `&'static`";
        errors.at(lifetime, format!("the messenger owns its listeners, so they cannot borrow: {fix}"));
        return Vec::new();
    }
    match (&options.listed, item.generics.params.is_empty()) {
        (None, true) => return vec![Instance { ty: parse_quote!(#ident), suffix: String::new() }],
        (Some((_, types)), false) => return listed(item, types, errors),
        (Some((key, _)), true) => errors.at(key, format!("`{ident}` is not generic: remove `for(..)`")),
        (None, false) => {
            let fix = format!("list its concrete types, as in `for({ident}<Orc>, {ident}<Arrow>)`");
            errors.at(&item.generics, format!("a generic listener cannot declare itself: {fix}"));
        }
    }
    Vec::new()
}

fn listed(item: &DeriveInput, types: &[Type], errors: &mut Errors) -> Vec<Instance> {
    let (ident, mut instances) = (&item.ident, Vec::<Instance>::new());
    for ty in types {
        let Some(suffix) = arguments(item, ty).map(snake_case_tokens) else {
            errors
                .at(ty, format!("`for(..)` lists `{ident}` itself, with its arguments: write it as in `{ident}<Orc>`"));
            continue;
        };
        if let Some(earlier) = instances.iter().find(|earlier| earlier.suffix == suffix) {
            let fix = "remove one, or give an argument another name with a type alias";
            errors.at(ty, format!("this would have the same stable name as `{}`: {fix}", type_text(&earlier.ty)));
        } else {
            instances.push(Instance { ty: ty.clone(), suffix });
        }
    }
    instances
}

/// The generic arguments of `ty`, if it names `item`.
fn arguments<'a>(item: &DeriveInput, ty: &'a Type) -> Option<&'a PathArguments> {
    let Type::Path(ty) = bare(ty) else { return None };
    ty.path.segments.last().filter(|last| last.ident == item.ident).map(|last| &last.arguments)
}
