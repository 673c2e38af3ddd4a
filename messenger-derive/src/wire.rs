//! `#[wire]`.

use proc_macro2::TokenStream;
use quote::quote;
use syn::{ItemFn, ReturnType, Signature};

use crate::arguments::check;
use crate::arguments::expand::{Expansion, stand_in};
use crate::arguments::parse::{self, Kind};
use crate::errors::Errors;
use crate::options::CRATE;
use crate::saved::{ALIAS, NAME, SAVE};
use crate::syntax::{is_named, reference};

const WIRE: Kind = Kind {
    noun: "wire",
    options: &[SAVE, NAME, ALIAS, CRATE],
    example: "fn pierce(health: Id<Health>) -> SavedWire { .. }",
    transient: "add `.transient()` to the steps of a `Wire`",
};

pub(crate) fn attribute(options: TokenStream, item: TokenStream) -> TokenStream {
    let mut errors = Errors::default();
    let Some(function) = check::is_function(&item, &WIRE, &mut errors) else { return quote!(#errors #item) };
    let options = parse::options(options, &WIRE, &mut errors);
    let mistakes = errors.count();
    check::function(&function, &WIRE, &mut errors);
    check_result(&function.sig, &mut errors);
    let arguments = check::arguments(&function.sig.inputs, &function.sig, &WIRE, &mut errors);
    let expansion = if errors.count() == mistakes {
        expand(&function, &Expansion::new(&function, &options, &arguments))
    } else {
        stand_in(&function, &function.sig.inputs, &quote!(SavedWire), &options)
    };
    quote!(#errors #expansion)
}

fn check_result(signature: &Signature, errors: &mut Errors) {
    const RESULT: &str =
        "a saved wire's function gives a `SavedWire`: write `-> SavedWire`, and begin with `SavedWire::on`";
    if let Some(keyword) = signature.asyncness {
        errors.at(keyword, "a saved wire's function cannot be `async`: remove this");
    }
    match &signature.output {
        ReturnType::Type(_, ty) if is_named(ty, "SavedWire") && reference(ty).is_none() => {}
        ReturnType::Type(_, ty) => errors.at(ty, RESULT),
        ReturnType::Default => errors.at(&signature.ident, RESULT),
    }
}

fn expand(function: &ItemFn, expansion: &Expansion<'_>) -> TokenStream {
    let private = &expansion.private;
    let (body, ty, naming) = (expansion.body(), expansion.ty(), expansion.naming());
    let (fields, arguments) = (expansion.fields_of_self(), expansion.moved());
    let bounds = expansion.bounds();
    let items = quote! {
        #body

        #[automatically_derived]
        impl #private::WireArguments for #ty #bounds {
            const NAMING: #private::StableName = #naming;

            fn build(self) -> #private::SavedWire {
                __body(#fields)
            }
        }

        #private::submit!(#private::declare_wire::<#ty>());
    };
    expansion.outer(&function.sig.output, &items, &quote!(#arguments.__wire_call()))
}
