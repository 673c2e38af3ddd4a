//! What the macros that take `save` share: the stable name, and the need for the feature `serde`.

use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::{Ident, LitStr, Type};

use crate::errors::Errors;
use crate::names::check_name;
use crate::options::{Valid, Written};

pub(crate) const SAVE: Valid = Valid { key: "save", example: "save" };
pub(crate) const NAME: Valid = Valid { key: "name", example: "name = \"orc_chief\"" };
pub(crate) const ALIAS: Valid = Valid { key: "alias", example: "alias = \"old_name\"" };

/// The options `name` and `alias`.
#[derive(Default)]
pub(crate) struct Names {
    name: Option<LitStr>,
    aliases: Vec<LitStr>,
}

impl Names {
    pub(crate) fn read(&mut self, option: &Written, errors: &mut Errors) {
        let Some(text) = option.value::<LitStr>(errors) else { return };
        if option.key == NAME.key {
            check_name(&text, errors);
            self.name = Some(text);
        } else if text.value().is_empty() || text.value().contains(|it: char| it.is_whitespace() || it.is_control()) {
            errors.at(
                text,
                "an `alias` is an earlier stable name, such as \"orc_chief\": not empty, and with no whitespace",
            );
        } else {
            self.aliases.push(text);
        }
    }

    /// A `StableName` for what is declared at `place`. `suffix` follows the name and each alias.
    pub(crate) fn naming(
        &self,
        private: &TokenStream,
        default: &str,
        suffix: &str,
        rust_name: &str,
        place: Span,
    ) -> TokenStream {
        let name = self.name.as_ref().map_or_else(|| default.to_owned(), LitStr::value) + suffix;
        let aliases = self.aliases.iter().map(|alias| alias.value() + suffix);
        let line = quote_spanned!(place=> ::core::line!());
        quote! {
            #private::StableName {
                name: #name,
                aliases: &[#(#aliases),*],
                rust_name: #rust_name,
                file: ::core::file!(),
                line: #line,
            }
        }
    }
}

/// A where clause that is checked only where its impl is used, which is what the `for` is there for. A type that lacks
/// all three traits then makes one error in our words, and not three in the compiler's.
pub(crate) fn where_storable<'a>(private: &TokenStream, types: impl IntoIterator<Item = &'a Type>) -> TokenStream {
    let types = types.into_iter();
    quote!(where #(for<'__any> #types: #private::Storable,)*)
}

/// The `items` if the feature is on, and otherwise an error at `save`.
pub(crate) fn if_serde(private: &TokenStream, save: &Ident, items: &TokenStream) -> TokenStream {
    let fix = "`save` needs the feature `serde`: add `features = [\"serde\"]` to the dependency on `messenger`";
    let feature_is_off = syn::Error::new_spanned(save, fix).into_compile_error();
    quote!(#private::if_serde!({ #items } else { #feature_is_off });)
}
