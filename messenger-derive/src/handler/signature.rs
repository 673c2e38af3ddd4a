//! Finds the mistakes in the shape of a handler's method.

use quote::ToTokens;
use syn::ext::IdentExt;
use syn::{FnArg, ReceiverKind, Signature, Type, TypeReference};

use crate::errors::Errors;
use crate::syntax::{is_named, is_trait_object, reference, type_text};

/// Tells a handler from the impl of another trait, even if its own trait was imported under another name.
pub(super) fn looks_like_handler(method: &Signature) -> bool {
    let is_context = |ty| is_named(ty, "Context") || reference(ty).is_some_and(|it| it.mutability.is_some());
    method.ident.unraw().to_string().starts_with("_on_")
        || matches!(parameters(method)[..], [_, last] if is_context(last))
}

/// How the method should read.
pub(super) fn usual(method: &str, message: &str) -> String {
    format!("fn {method}(&mut self, message: &{message}, cx: &mut Context)")
}

/// Gives the method's reference to its message. `stem` is that message's likely name, for errors.
pub(super) fn check<'a>(method: &'a Signature, stem: &str, errors: &mut Errors) -> Option<&'a TypeReference> {
    let usual = usual(&method.ident.to_string(), stem);
    if let Some(asyncness) = method.asyncness {
        let fix = "remove `async`, and start what takes time with `cx.spawn(async move |task| { .. })`";
        errors.at(asyncness, format!("a handler cannot be `async`: {fix}"));
    }
    match method.receiver() {
        Some(it) if matches!(it.kind, ReceiverKind::Reference(_, _, Some(_)) | ReceiverKind::Typed(..)) => {}
        Some(receiver) => errors.at(receiver, format!("a handler takes `&mut self`: write `{usual}`")),
        None => errors.at(&method.ident, format!("a handler takes `&mut self` first: write `{usual}`")),
    }
    let [message, context] = parameters(method)[..] else {
        let blamed: &dyn ToTokens = if method.inputs.is_empty() { &method.ident } else { &method.inputs };
        errors.at(blamed, format!("a handler takes the message and then a `Context`: write `{usual}`"));
        return None;
    };
    if is_named(message, "Context") && !is_named(context, "Context") && stem != "Context" {
        errors.at(&method.inputs, format!("the message comes before the `Context`: write `{usual}`"));
        return None;
    }
    if reference(message).is_some_and(|it| is_trait_object(&it.elem)) {
        let fix = "to hear every message in a category, write `messenger.tap(Category, |message, cx| ..)`";
        errors.at(message, format!("a handler takes one type of message: {fix}"));
        return None;
    }
    // Any other type may be an alias, which the compiler will judge.
    let is_wrongly_borrowed = reference(context).map_or(is_named(context, "Context"), |it| it.mutability.is_none());
    if is_wrongly_borrowed || is_named(context, "Messenger") {
        errors.at(context, "a handler's last parameter is the context: write `&mut Context`");
    }
    reference(message).or_else(|| {
        let fix = format!("write `&{}`", type_text(message));
        errors.at(message, format!("a handler borrows its message, which other listeners also hear: {fix}"));
        None
    })
}

/// The types of the parameters after `self`.
fn parameters(method: &Signature) -> Vec<&Type> {
    method.inputs.iter().filter_map(|it| if let FnArg::Typed(typed) = it { Some(&*typed.ty) } else { None }).collect()
}
