//! Checking what an expression reads, and finding the place in the file of each mistake in it.

use super::messages::check_field;
use super::table::{Item, Reader};
use crate::wiring::calls::Named;
use crate::wiring::mistakes::{nearest, shown};
use crate::wiring::plan::Template;
use crate::wiring::script::{Expression, FieldPath, Variable, Word};
use crate::wiring::shape::Shape;

/// The variables at one step of a wire. A message's type is missing if the file has named it wrongly.
#[derive(Clone, Copy)]
pub(super) struct Visible {
    pub(super) variables: &'static [Variable],
    pub(super) message: Option<Named>,
    pub(super) mapped: Option<Named>,
}

impl Visible {
    fn is_flag(self, field_path: &FieldPath) -> bool {
        let is_in = |message: Option<Named>| message.is_some_and(|it| it.shape_at(&field_path.path()) == Shape::Bool);
        match self.variables.iter().find(|variable| variable.name() == field_path.variable.text) {
            Some(Variable::Message) => is_in(self.message),
            Some(Variable::Mapped) => is_in(self.mapped),
            Some(Variable::Acted) => true,
            None => false,
        }
    }
}

impl Reader<'_> {
    /// Reads the expression `source`, which is the text of `item`.
    pub(super) fn expression(
        &mut self,
        key: &str,
        item: &Item<'_>,
        source: &str,
        visible: Visible,
    ) -> Option<Template> {
        // Those who mean text and forget its own quotes write no variable.
        let may_be_text =
            key != "filter" && !Variable::ALL.iter().any(|it| source.contains(&format!("{}.", it.name())));
        let as_text = || format!("strings here are expressions, so for text write `'\"{}\"'`", shown(source));
        let (expression, mut mistakes) = match Expression::compile(source, &|field_path| visible.is_flag(field_path)) {
            Ok(compiled) => compiled,
            Err(Word { text, at }) => {
                let advice = if may_be_text { format!("; {}", as_text()) } else { String::new() };
                let text = format!("the expression in `{}` does not parse: {text}{advice}", shown(key));
                return self.mistakes.refuse(self.locate(item, source, at), text);
            }
        };
        for field_path in &expression.field_paths {
            let Word { text: name, at } = &field_path.variable;
            match visible.variables.iter().find(|variable| variable.name() == name) {
                Some(Variable::Message) => mistakes.extend(check_field_path(field_path, visible.message).err()),
                Some(Variable::Mapped) => mistakes.extend(check_field_path(field_path, visible.mapped).err()),
                Some(Variable::Acted) => mistakes.extend(
                    field_path
                        .fields
                        .first()
                        .map(|field| Word { text: "`acted` is a boolean, and has no fields".to_owned(), at: field.at }),
                ),
                None => {
                    let mut text = format!("unknown variable `{}`; {}", shown(name), advice_on_variable(name, visible));
                    if may_be_text && field_path.fields.is_empty() {
                        text = format!("{text} ({})", as_text());
                    } else if field_path.fields.is_empty() {
                        text = format!("{text} (text goes in double quotes)");
                    }
                    mistakes.push(Word { text, at: *at });
                }
            }
        }
        for Word { text, at } in mistakes {
            self.mistakes.add(self.locate(item, source, at), text);
        }
        Some(Template::Expression { expression: Box::new(expression), key: key.to_owned() })
    }

    /// The offset in the file of the offset `at` in the string `source`.
    ///
    /// Escapes and line ends set the two apart, so it goes by the word that stands there, and how often that came before.
    fn locate(&self, item: &Item<'_>, source: &str, at: usize) -> usize {
        let written = &self.text[item.span()];
        let quotes = if written.starts_with("'''") || written.starts_with("\"\"\"") { 3 } else { 1 };
        let rest = &source[at..];
        let Some(first) = rest.chars().next() else { return item.span().end - quotes };
        let word = &rest[..rest.find(|it: char| !it.is_alphanumeric()).unwrap_or(rest.len()).max(first.len_utf8())];
        let found = written[quotes..].match_indices(word).nth(source[..at].matches(word).count());
        item.span().start + found.map_or(0, |(offset, _)| quotes + offset)
    }
}

fn check_field_path(field_path: &FieldPath, message: Option<Named>) -> Result<(), Word> {
    let Some(message) = message else { return Ok(()) };
    let mut path = Vec::new();
    for field in &field_path.fields {
        check_field(message, &path, &field.text).map_err(|text| Word { text, at: field.at })?;
        path.push(&field.text);
    }
    Ok(())
}

fn advice_on_variable(name: &str, visible: Visible) -> String {
    match (name, visible.message.map(|message| message.shape_at(&[]))) {
        ("mapped", _) => "only `filter` and `post` can read it".to_owned(),
        ("acted", _) => "only `post` can read it".to_owned(),
        (_, Some(Shape::Fields(fields))) if fields.contains(&name) => format!("did you mean `message.{name}`?"),
        _ => nearest(name, visible.variables.iter().map(|variable| variable.name())),
    }
}
