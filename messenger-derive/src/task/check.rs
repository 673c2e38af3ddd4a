//! Finds the mistakes in a saved task's signature.

use syn::{FnArg, Ident, ItemFn, PatType, ReturnType, Signature};

use crate::arguments::parse::Kind;
use crate::arguments::{Argument, check};
use crate::errors::Errors;
use crate::syntax::{is_named, is_unit, reference};

/// The name of the `SavedTask` and the other parameters, if the signature is right.
pub(super) fn task<'a>(
    function: &'a ItemFn,
    kind: &Kind,
    errors: &mut Errors,
) -> Option<(&'a Ident, Vec<Argument<'a>>)> {
    let (signature, mistakes) = (&function.sig, errors.count());
    check::function(function, kind, errors);
    if signature.asyncness.is_none() {
        errors.at(signature.fn_token, "a saved task is an `async fn`: add `async`");
    }
    if let ReturnType::Type(_, ty) = &signature.output
        && !is_unit(ty)
    {
        errors.at(ty, "a task returns nothing: remove the return type, and send the result as a message");
    }
    let handle = handle(signature, errors);
    let arguments = check::arguments(given_by_caller(signature), signature, kind, errors);
    handle.filter(|_| errors.count() == mistakes).map(|handle| (handle, arguments))
}

/// All parameters but the task's handle.
pub(super) fn given_by_caller(signature: &Signature) -> impl Iterator<Item = &FnArg> {
    let handle = find_handle(signature).map(|(position, _)| position);
    signature.inputs.iter().enumerate().filter(move |(position, _)| Some(*position) != handle).map(|(_, input)| input)
}

/// The parameter that is meant as the task's handle, even if it is written wrongly, with its position.
fn find_handle(signature: &Signature) -> Option<(usize, &PatType)> {
    let of_type = |name| {
        signature.inputs.iter().enumerate().find_map(|(position, input)| match input {
            FnArg::Typed(parameter) if is_named(&parameter.ty, name) => Some((position, parameter)),
            _ => None,
        })
    };
    of_type("SavedTask").or_else(|| of_type("Task"))
}

fn handle<'a>(signature: &'a Signature, errors: &mut Errors) -> Option<&'a Ident> {
    const FIRST: &str = "a saved task's first parameter is its handle";
    let Some((position, handle)) = find_handle(signature) else {
        errors.at(&signature.ident, format!("{FIRST}: add `task: SavedTask`"));
        return None;
    };
    if position > usize::from(signature.receiver().is_some()) {
        errors.at(handle, format!("{FIRST}: move this to the front"));
    } else if !is_named(&handle.ty, "SavedTask") || reference(&handle.ty).is_some() {
        errors.at(&handle.ty, format!("{FIRST}, a `SavedTask` by value: write `SavedTask`"));
    }
    check::name(handle, errors)
}
