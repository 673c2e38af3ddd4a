//! Reading a `map`, and checking that with the fields that carry over it can make its message.

use toml::de::DeValue;

use super::expressions::Visible;
use super::messages::check_field;
use super::table::{Item, Reader};
use crate::wiring::calls::Named;
use crate::wiring::mistakes::{excerpt, shown};
use crate::wiring::plan::{Mapping, Others, Template};
use crate::wiring::shape::Shape;
use crate::wiring::value::Value;

/// One `map` that is being read.
#[derive(Clone, Copy)]
pub(super) struct MapSite {
    /// `map` or `post.map`.
    pub(super) key: &'static str,
    /// The message that it makes, unless the file has named that wrongly.
    pub(super) send: Option<Named>,
    /// Where to report a field that the map lacks.
    pub(super) at: usize,
    pub(super) visible: Visible,
}

impl Reader<'_> {
    pub(super) fn mapping(&mut self, site: MapSite, map: Option<&Item<'_>>) -> Option<Mapping> {
        let shape = site.send.map_or(Shape::Unknown, |send| send.shape_at(&[]));
        let template = match (map, shape) {
            (Some(map), Shape::Fields(_)) if !map.get_ref().is_table() => {
                return self.expected(site.key, map, "a table such as `{ field = \"expression\" }`");
            }
            (Some(map), _) => self.template(site, &[], map),
            (None, _) => None,
        };
        let send = site.send?;
        let named = map.and_then(|map| map.get_ref().as_table()).into_iter().flat_map(|table| table.keys());
        let named: Vec<&str> = named.map(|key| key.get_ref().as_ref()).collect();
        match (site.visible.message, shape) {
            // A misspelt field has been reported, and is most likely the one that would be missed.
            (Some(on), Shape::Fields(fields)) if named.iter().all(|name| fields.contains(name)) => {
                self.check_coverage(site, on, send, fields, named);
            }
            (_, Shape::Fields(_)) => {}
            (Some(on), _) if map.is_none() && !on.shape_at(&[]).may_fill(shape) => {
                let (name, kind, key) = (send.name(), shape.kind(), site.key);
                let text = format!("`{name}` is {kind}, so nothing carries over; write `{key} = \"expression\"`");
                self.mistakes.add(site.at, text);
            }
            _ => {}
        }
        Some(Mapping { on: site.visible.message.unwrap_or(send), send, shape, template })
    }

    /// Checks the fields that the map does not name: each must carry over, or have a default.
    fn check_coverage<'n>(
        &mut self,
        site: MapSite,
        on: Named,
        send: Named,
        fields: &[&'n str],
        mut given: Vec<&'n str>,
    ) {
        let offered = match on.shape_at(&[]) {
            Shape::Fields(offered) => offered,
            Shape::Unknown => return,
            _ => &[],
        };
        let (from, into, key) = (on.name(), send.name(), site.key);
        for &field in fields.iter().filter(|field| offered.contains(field)) {
            if given.iter().any(|given| (send.calls.same_field)(given, field)) {
                continue;
            }
            given.push(field);
            let (value, place) = (on.shape_at(&[field]), send.shape_at(&[field]));
            if !value.may_fill(place) {
                let clash = format!("it is {} in `{from}` and {} in `{into}`", value.kind(), place.kind());
                self.mistakes.add(site.at, format!("`{field}` cannot carry over: {clash}; give it a value in `{key}`"));
            }
        }
        for field in (send.calls.missing_fields)(&given) {
            let text = format!("`{into}` needs the field `{field}`, which `{from}` lacks; give it a value in `{key}`");
            self.mistakes.add(site.at, text);
        }
    }

    /// Reads the value for what lies at `path` in the message.
    fn template(&mut self, site: MapSite, path: &[&str], item: &Item<'_>) -> Option<Template> {
        let key = [&[site.key], path].concat().into_iter().map(shown).collect::<Vec<_>>().join(".");
        let literal = match item.get_ref() {
            DeValue::String(source) => return self.expression(&key, item, source, site.visible),
            DeValue::Boolean(value) => Value::Bool(*value),
            DeValue::Integer(digits) => match u128::from_str_radix(digits.as_str(), digits.radix()) {
                Ok(number) if number > i128::MAX.unsigned_abs() => Value::Huge(number),
                _ => Value::Whole(self.whole(&key, item)?),
            },
            DeValue::Float(digits) => match digits.as_str().parse::<f64>() {
                Ok(number) if !number.is_infinite() || digits.as_str().ends_with("inf") => Value::Float(number),
                _ => {
                    return self.mistakes.refuse(item.span().start, format!("this number is out of range for `{key}`"));
                }
            },
            DeValue::Datetime(_) => return self.expected(&key, item, "an expression in quotes, a number or a boolean"),
            DeValue::Array(items) => {
                // No field lies inside a list, so there is nothing to check its items against.
                let site = MapSite { send: None, ..site };
                return Some(Template::List(items.iter().filter_map(|item| self.template(site, path, item)).collect()));
            }
            DeValue::Table(table) => {
                let mut fields = Vec::new();
                for (key, item) in table {
                    let (name, mut site) = (key.get_ref().as_ref(), site);
                    if let Some(Err(text)) = site.send.map(|send| check_field(send, path, name)) {
                        site.send = self.mistakes.refuse(key.span().start, text);
                    }
                    let field = self.template(site, &[path, &[name]].concat(), item);
                    fields.extend(field.map(|field| (name.to_owned(), field)));
                }
                let others = match site.send.map(|send| send.shape_at(path)) {
                    Some(Shape::Fields(_)) => Others::Kept,
                    Some(Shape::Unknown) if path.is_empty() => Others::Kept,
                    Some(Shape::Unknown) => Others::KeptInStruct,
                    _ => Others::Dropped,
                };
                return Some(Template::Table { fields, others });
            }
        };
        if let Some(send) = site.send {
            self.check_literal(send, path, &literal, item);
        }
        Some(Template::Literal(literal))
    }

    /// Offers the message this one value. It judges that before it misses the others.
    fn check_literal(&mut self, send: Named, path: &[&str], literal: &Value, item: &Item<'_>) {
        if send.shape_at(path) == Shape::Unknown {
            return;
        }
        let value = path.iter().rfold(literal.clone(), |value, field| Value::named(field, value));
        if let Some(misfit) = (send.calls.build)(&value, None).err().filter(|misfit| misfit.missing.is_none()) {
            let text = format!("this does not fit `{}`: {}", send.name(), excerpt(&misfit.to_string(), 400));
            self.mistakes.add(item.span().start, text);
        }
    }
}
