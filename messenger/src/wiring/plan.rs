//! What a file says that a wire does, checked and ready to run. It names no listener, so many objects can share it.

use super::build::Builder;
use super::calls::Named;
use super::hidden::Hidden;
use super::script::{Allowance, Expression, FieldPath, Inputs, Variable};
use super::shape::Shape;
use super::spelt::first_ignored;
use super::value::{Spelling, Value};
use crate::model::message::AnyMessage;

pub(super) struct WirePlan {
    /// The line of its `[[wire]]`.
    pub(super) line: usize,
    pub(super) on: Named,
    /// With none, the message stays as it is.
    pub(super) mapping: Option<Mapping>,
    pub(super) filter: Option<Template>,
    pub(super) post: Option<Mapping>,
    pub(super) priority: i32,
    pub(super) once: bool,
}

impl WirePlan {
    /// What the expressions read from `variable`.
    pub(super) fn field_paths(&self, variable: Variable) -> impl Iterator<Item = &FieldPath> {
        let mut field_paths = Vec::new();
        let maps = self.mapping.iter().chain(&self.post).flat_map(|mapping| &mapping.template);
        self.filter.iter().chain(maps).for_each(|template| template.gather_field_paths(&mut field_paths));
        field_paths.into_iter().filter(move |field_path| field_path.variable.text == variable.name())
    }

    /// Takes apart the message that `variable` holds, with those hidden fields that the expressions read.
    pub(super) fn read(&self, variable: Variable, named: Named, message: &dyn AnyMessage) -> Result<Value, String> {
        let value = (named.calls.take_apart)(message);
        let value = value.map_err(|misfit| format!("cannot read the `{}`: {misfit}", named.name()))?;
        // With no map, `mapped` is the message heard.
        let field_paths =
            self.field_paths(variable).chain(self.field_paths(Variable::Mapped).filter(|_| self.mapping.is_none()));
        let revealed = Hidden::new(named, &value).reveal(field_paths.map(FieldPath::path));
        Ok(revealed.unwrap_or(value))
    }
}

/// A `send` with its `map`.
pub(super) struct Mapping {
    pub(super) on: Named,
    pub(super) send: Named,
    pub(super) shape: Shape,
    pub(super) template: Option<Template>,
}

impl Mapping {
    pub(super) fn build(&self, inputs: Inputs<'_>) -> Result<Box<dyn AnyMessage>, String> {
        let mut value = self.carried_over(inputs.message);
        if let Some(template) = &self.template {
            value = template.fill_over(value, Some(Hidden::new(self.on, inputs.message)), inputs)?;
        }
        let builder = Builder {
            send: self.send,
            spelt: self.template.as_ref().map(|it| it as &dyn Spelling),
            source: Some(Hidden::new(self.on, inputs.message)).filter(|_| !self.on.is(self.send)),
        };
        let misfit = |misfit| format!("cannot make a `{}`: {misfit}", self.send.name());
        let message = builder.build(&mut value).map_err(misfit)?;
        if self.template.as_ref().is_some_and(|it| self.shape == Shape::Unknown || it.has_unchecked_fields()) {
            let shown = (self.send.calls.take_apart)(&*message).map_err(misfit)?;
            if let Some(path) = first_ignored(&builder, &value, &shown) {
                return Err(format!("`{}` has no field `{path}` that can be filled", self.send.name()));
            }
        }
        Ok(message)
    }

    fn carried_over(&self, message: &Value) -> Value {
        let wanted: Vec<_> = match (self.shape, self.on.shape_at(&[])) {
            // What a type leaves out comes back by itself in the same type.
            _ if self.on.is(self.send) => Vec::new(),
            (Shape::Fields(names), Shape::Fields(offered)) => {
                names.iter().filter(|name| offered.contains(name)).map(|&name| vec![name]).collect()
            }
            (Shape::Fields(names), _) => names.iter().map(|&name| vec![name]).collect(),
            _ => vec![Vec::new()],
        };
        let revealed = Hidden::new(self.on, message).reveal(wanted);
        let Shape::Fields(names) = self.shape else { return revealed.unwrap_or_else(|| message.clone()) };
        let is_shared = |key: &Value| key.as_text().is_some_and(|name| names.contains(&name));
        let entries = revealed.as_ref().unwrap_or(message).entries().iter();
        Value::Map(entries.filter(|(key, _)| is_shared(key)).cloned().collect())
    }
}

/// A value as the file writes it.
pub(super) enum Template {
    Literal(Value),
    Expression {
        expression: Box<Expression>,
        /// Where it stands in its wire, such as `map.speed`.
        key: String,
    },
    List(Vec<Template>),
    Table {
        fields: Vec<(String, Template)>,
        others: Others,
    },
}

/// What becomes of the fields that a table does not name.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Others {
    Kept,
    /// They would be another variant's.
    Dropped,
    /// The type does not say what it is, so the message heard has to.
    KeptInStruct,
}

impl Template {
    pub(super) fn fill(&self, inputs: Inputs<'_>) -> Result<Value, String> {
        self.fill_over(Value::Nothing, None, inputs)
    }

    /// Works out the value that takes the place of `carried`, which has come from `source`.
    fn fill_over(&self, carried: Value, source: Option<Hidden<'_>>, inputs: Inputs<'_>) -> Result<Value, String> {
        Filling { inputs, source, allowance: Allowance::default(), path: Vec::new() }.fill(self, carried)
    }

    /// Whether it may name a field that could not be checked on loading.
    fn has_unchecked_fields(&self) -> bool {
        match self {
            Self::Literal(_) => false,
            Self::Expression { expression, .. } => expression.spells_fields,
            Self::List(items) => items.iter().any(Self::has_unchecked_fields),
            Self::Table { fields, others } => {
                *others != Others::Kept || fields.iter().any(|(_, field)| field.has_unchecked_fields())
            }
        }
    }

    /// The value, if it is the same for every message.
    pub(super) fn constant(&self) -> Option<Value> {
        let mut field_paths = Vec::new();
        self.gather_field_paths(&mut field_paths);
        let inputs = Inputs { message: &Value::Nothing, mapped: &Value::Nothing, acted: false };
        field_paths.is_empty().then(|| self.fill(inputs).ok())?
    }

    fn gather_field_paths<'a>(&'a self, field_paths: &mut Vec<&'a FieldPath>) {
        match self {
            Self::Literal(_) => {}
            Self::Expression { expression, .. } => field_paths.extend(&expression.field_paths),
            Self::List(items) => items.iter().for_each(|item| item.gather_field_paths(field_paths)),
            Self::Table { fields, .. } => fields.iter().for_each(|(_, field)| field.gather_field_paths(field_paths)),
        }
    }
}

struct Filling<'a> {
    inputs: Inputs<'a>,
    source: Option<Hidden<'a>>,
    allowance: Allowance,
    /// The fields that lead to the template in hand.
    path: Vec<&'a str>,
}

impl<'a> Filling<'a> {
    fn fill(&mut self, template: &'a Template, carried: Value) -> Result<Value, String> {
        match template {
            Template::Literal(value) => Ok(value.clone()),
            Template::Expression { expression, key } => (expression.run(self.inputs))
                .and_then(|value| self.allowance.spend(value))
                .map_err(|failure| format!("in `{key}`: {failure}")),
            Template::List(items) => {
                items.iter().map(|item| self.fill(item, Value::Nothing)).collect::<Result<_, _>>().map(Value::List)
            }
            Template::Table { fields, others } => {
                let mut kept = carried.into_entries();
                if !kept.is_empty() && !self.keeps(*others, fields) {
                    kept.clear();
                }
                let mut named = Vec::with_capacity(fields.len());
                for (name, template) in fields {
                    let position = kept.iter().position(|(key, _)| key.as_text() == Some(name));
                    let carried = position.map_or(Value::Nothing, |position| kept.swap_remove(position).1);
                    self.path.push(name);
                    named.push((Value::text(name), self.fill(template, carried)?));
                    self.path.pop();
                }
                kept.append(&mut named);
                Ok(Value::Map(kept))
            }
        }
    }

    fn keeps(&self, others: Others, fields: &[(String, Template)]) -> bool {
        let changed = || fields.iter().map(|(name, _)| name.as_str()).collect::<Vec<_>>();
        match others {
            Others::Kept => true,
            Others::Dropped => false,
            Others::KeptInStruct => self.source.is_some_and(|source| source.is_struct(&self.path, &changed())),
        }
    }
}

impl Spelling for Template {
    fn field(&self, name: &str) -> Option<&dyn Spelling> {
        match self {
            Self::Table { fields, .. } => fields.iter().find(|(spelt, _)| spelt == name).map(|(_, it)| it as _),
            Self::Expression { expression, .. } if !expression.spells_fields => None,
            _ => Some(self),
        }
    }
}
