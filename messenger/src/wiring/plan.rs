//! What a file says that a wire does, checked and ready to run. It names no listener, so many objects can share it.

use super::calls::Named;
use super::script::{Allowance, Expression, Inputs, Sandbox, Variable};
use super::shape::Shape;
use super::value::{Spelling, Value};
use crate::message::AnyMessage;

pub(super) struct Plan {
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

impl Plan {
    /// Whether the filter or the post reads `variable`.
    pub(super) fn reads_after_mapping(&self, variable: Variable) -> bool {
        let post = self.post.iter().flat_map(|post| &post.template);
        self.filter.iter().chain(post).any(|template| template.reads(variable))
    }
}

/// A `send` with its `map`.
pub(super) struct Mapping {
    pub(super) send: Named,
    pub(super) shape: Shape,
    pub(super) template: Option<Template>,
}

impl Mapping {
    pub(super) fn build(&self, sandbox: &Sandbox, inputs: Inputs<'_>) -> Result<Box<dyn AnyMessage>, String> {
        let mut value = self.carried_over(inputs.message);
        if let Some(template) = &self.template {
            value = template.fill(value, sandbox, inputs)?;
        }
        let misfit = |misfit| format!("cannot make a `{}`: {misfit}", self.send.name());
        let message =
            (self.send.calls.build)(&value, self.template.as_ref().map(|it| it as &dyn Spelling)).map_err(misfit)?;
        // A type that does not list its fields could not be checked on loading, and ignores those that it lacks.
        if let (Shape::Unknown, Some(Template::Table { fields, .. })) = (self.shape, &self.template) {
            let built = (self.send.calls.take_apart)(&*message).map_err(misfit)?;
            let is_kept = |name: &str| built.entries().iter().any(|(key, _)| key.as_text() == Some(name));
            if let Some((name, _)) = fields.iter().find(|(name, _)| !is_kept(name)) {
                return Err(format!("`{}` has no field `{name}`", self.send.name()));
            }
        }
        Ok(message)
    }

    fn carried_over(&self, message: &Value) -> Value {
        let Shape::Fields(names) = self.shape else { return message.clone() };
        let is_shared = |key: &Value| key.as_text().is_some_and(|name| names.contains(&name));
        Value::Map(message.entries().iter().filter(|(key, _)| is_shared(key)).cloned().collect())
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
        /// Whether fields that it does not name carry over. An enum's other variants must not.
        merges: bool,
    },
}

impl Template {
    /// Works out the value that takes the place of `carried`.
    pub(super) fn fill(&self, carried: Value, sandbox: &Sandbox, inputs: Inputs<'_>) -> Result<Value, String> {
        let mut allowance = Allowance::default();
        self.fill_with(carried, &mut |expression| allowance.spend(expression.run(sandbox, inputs)?))
    }

    fn fill_with(
        &self,
        carried: Value,
        run: &mut impl FnMut(&Expression) -> Result<Value, String>,
    ) -> Result<Value, String> {
        match self {
            Self::Literal(value) => Ok(value.clone()),
            Self::Expression { expression, key } => run(expression).map_err(|failure| format!("in `{key}`: {failure}")),
            Self::List(items) => {
                let items = items.iter().map(|item| item.fill_with(Value::Nothing, run));
                items.collect::<Result<_, _>>().map(Value::List)
            }
            Self::Table { fields, merges } => {
                let mut kept = if *merges { carried.into_entries() } else { Vec::new() };
                let mut named = Vec::with_capacity(fields.len());
                for (name, template) in fields {
                    let position = kept.iter().position(|(key, _)| key.as_text() == Some(name));
                    let carried = position.map_or(Value::Nothing, |position| kept.swap_remove(position).1);
                    named.push((Value::text(name), template.fill_with(carried, run)?));
                }
                kept.append(&mut named);
                Ok(Value::Map(kept))
            }
        }
    }

    fn reads(&self, variable: Variable) -> bool {
        match self {
            Self::Literal(_) => false,
            Self::Expression { expression, .. } => expression.reads(variable),
            Self::List(items) => items.iter().any(|item| item.reads(variable)),
            Self::Table { fields, .. } => fields.iter().any(|(_, field)| field.reads(variable)),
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
