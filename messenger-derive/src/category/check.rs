//! Finds the mistakes in a category that show in its own tokens.

use syn::{Data, Fields};

use super::parse::Category;
use crate::errors::Errors;
use crate::names::{check_alias, check_name};

pub(super) fn category(category: &Category<'_>, errors: &mut Errors) {
    let item = category.item;
    let is_unit = matches!(&item.data, Data::Struct(data) if matches!(data.fields, Fields::Unit));
    if !is_unit || !item.generics.params.is_empty() {
        let name = &item.ident;
        errors.at(name, format!("a category is a unit struct with no parameters: write `struct {name};`"));
    }
    category.name.iter().for_each(|name| check_name(name, errors));
    category.aliases.iter().for_each(|alias| check_alias(alias, errors));
}
