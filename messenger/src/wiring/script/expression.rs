//! One expression: compiled when its file is loaded, and run for each message.

use rhai::{AST, Dynamic, EvalAltResult, LexError, ParseErrorType, Scope};

use super::convert::{from_dynamic, to_dynamic, to_map};
use super::functions::FUNCTIONS;
use super::names::{Chain, Names, Variable, Word};
use super::sandbox::{MAX_DEPTH, MAX_EXPRESSION_BYTES, Sandbox};
use crate::wiring::mistakes::{nearest, shown};
use crate::wiring::value::Value;

pub(in crate::wiring) struct Expression {
    ast: AST,
    /// What it reads. Whoever knows the messages must check these.
    pub(in crate::wiring) chains: Vec<Chain>,
    /// Whether it holds a `#{ .. }`.
    pub(in crate::wiring) spells_fields: bool,
}

/// The values of the variables. One that no expression reads may be left empty.
#[derive(Clone, Copy)]
pub(in crate::wiring) struct Inputs<'a> {
    pub(in crate::wiring) message: &'a Value,
    pub(in crate::wiring) mapped: &'a Value,
    pub(in crate::wiring) acted: bool,
}

impl Expression {
    /// Fails if it does not parse. Otherwise gives it along with what it must not do.
    pub(in crate::wiring) fn compile(sandbox: &Sandbox, source: &str) -> Result<(Self, Vec<Word>), Word> {
        if source.len() > MAX_EXPRESSION_BYTES {
            let text = format!("it is too long: {} bytes, and the limit is {MAX_EXPRESSION_BYTES}", source.len());
            return Err(Word { text, at: 0 });
        }
        let ast = sandbox.engine.compile_expression(source);
        let ast = ast.map_err(|error| Word::new(explain_syntax(error.err_type()), error.position(), source))?;
        let Names { chains, functions, statements, spells_fields } = Names::of(&ast, source);
        let unknown =
            functions.into_iter().filter(|name| !FUNCTIONS.contains(&&*name.text)).map(|Word { text, at }| Word {
                text: format!("unknown function `{}`; {}", shown(&text), nearest(&text, FUNCTIONS)),
                at,
            });
        let statements =
            statements.into_iter().map(|at| Word::new("an expression cannot hold a statement", at, source));
        Ok((Self { ast, chains, spells_fields }, unknown.chain(statements).collect()))
    }

    pub(in crate::wiring) fn reads(&self, variable: Variable) -> bool {
        self.chains_from(variable).next().is_some()
    }

    pub(in crate::wiring) fn run(&self, sandbox: &Sandbox, inputs: Inputs<'_>) -> Result<Value, String> {
        let mut scope = Scope::new();
        let values = [inputs.message, inputs.mapped, &Value::Bool(inputs.acted)];
        for (variable, value) in Variable::ALL.into_iter().zip(values).filter(|&(variable, _)| self.reads(variable)) {
            scope.push_constant_dynamic(variable.name(), self.part_read(variable, value));
        }
        let outcome = sandbox.engine.eval_ast_with_scope(&mut scope, &self.ast);
        sandbox
            .unprintable
            .take()
            .map_or_else(|| outcome.and_then(from_dynamic).map_err(|error| explain_failure(*error)), Err)
    }

    fn chains_from(&self, variable: Variable) -> impl Iterator<Item = &Chain> {
        self.chains.iter().filter(move |chain| chain.variable.text == variable.name())
    }

    /// Leaves out the fields that are never read, which then cost nothing and count towards no limit.
    fn part_read(&self, variable: Variable, value: &Value) -> Dynamic {
        let is_read = |key: &Value| {
            self.chains_from(variable)
                .any(|it| it.fields.first().is_none_or(|field| key.as_text() == Some(&field.text)))
        };
        let Value::Map(entries) = value else { return to_dynamic(value) };
        to_map(entries.iter().filter(|(key, _)| is_read(key))).unwrap_or_else(|| to_dynamic(value))
    }
}

fn explain_syntax(error: &ParseErrorType) -> String {
    match error {
        ParseErrorType::ExprTooDeep => format!("it is too deep: the limit is {MAX_DEPTH} levels"),
        // Rhai wraps this one's text in another "Unexpected".
        ParseErrorType::BadInput(LexError::UnexpectedInput(text)) if text.starts_with("Unexpected '") => {
            shown(text).into_owned()
        }
        other => shown(&other.to_string()).into_owned(),
    }
}

fn explain_failure(mut error: EvalAltResult) -> String {
    match error.clear_position() {
        EvalAltResult::ErrorRuntime(text, _) => text.to_string(),
        EvalAltResult::ErrorFunctionNotFound(call, _) => format!("`{call}` is not defined for those types"),
        EvalAltResult::ErrorPropertyNotFound(field, _) => format!("there is no field `{field}`"),
        EvalAltResult::ErrorDataTooLarge(what, _) => format!("a value is past its size limit: {}", what.to_lowercase()),
        other => other.to_string(),
    }
}
