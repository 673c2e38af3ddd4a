//! A message's docs and fields as text, for the catalogue.

use syn::ext::IdentExt;
use syn::{Attribute, Data, Expr, ExprLit, Fields, Lit};

use crate::syntax::type_text;

pub(super) fn docs(attributes: &[Attribute]) -> String {
    let values =
        attributes.iter().filter(|it| it.path().is_ident("doc")).filter_map(|it| it.meta.require_name_value().ok());
    let lines = values.filter_map(|doc| match &doc.value {
        Expr::Lit(ExprLit { lit: Lit::Str(line), .. }) => Some(line.value().trim().to_owned()),
        _ => None,
    });
    lines.collect::<Vec<_>>().join("\n").trim().to_owned()
}

/// Each field's name and type, or each variant's name and fields.
pub(super) fn fields(data: &Data) -> Vec<(String, String)> {
    match data {
        Data::Struct(data) => named(&data.fields).collect(),
        Data::Enum(data) => data.variants.iter().map(|it| (it.ident.unraw().to_string(), shape(&it.fields))).collect(),
        Data::Union(_) => Vec::new(),
    }
}

fn named(fields: &Fields) -> impl Iterator<Item = (String, String)> {
    fields.iter().enumerate().map(|(position, field)| {
        let name = field.ident.as_ref().map_or_else(|| position.to_string(), |ident| ident.unraw().to_string());
        (name, type_text(&field.ty))
    })
}

fn shape(fields: &Fields) -> String {
    let list = |part: fn((String, String)) -> String| named(fields).map(part).collect::<Vec<_>>().join(", ");
    match fields {
        Fields::Named(_) => format!("{{ {} }}", list(|(name, ty)| format!("{name}: {ty}"))),
        Fields::Unnamed(_) => format!("({})", list(|(_, ty)| ty)),
        Fields::Unit => String::new(),
    }
}
