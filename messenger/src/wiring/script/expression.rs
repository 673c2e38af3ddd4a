//! One expression: compiled when its file is loaded, and run for each message.

use super::Evaluated;
use super::evaluate::Inputs;
use super::functions::check_call;
use super::names::{FieldPath, Names, Variable};
use super::parser::parse;
use super::precedence::{BitsJoin, IsFlag, mixes_kinds};
use super::tree::{Node, Word};
use crate::wiring::value::Value;

/// The size of the longest expression.
const MAX_BYTES: usize = 4096;

pub(in crate::wiring) struct Expression {
    tree: Node,
    /// What it reads. Whoever knows the messages must check these.
    pub(in crate::wiring) field_paths: Vec<FieldPath>,
    /// Whether it holds a `#{ .. }`.
    pub(in crate::wiring) spells_fields: bool,
}

impl Expression {
    /// Fails if it does not parse. Otherwise gives it along with its other mistakes.
    pub(in crate::wiring) fn compile(source: &str, is_flag: IsFlag<'_>) -> Result<(Self, Vec<Word>), Word> {
        if source.len() > MAX_BYTES {
            let text = format!("it is too long: {} bytes, and the limit is {MAX_BYTES}", source.len());
            return Err(Word { text, at: 0 });
        }
        let (mut tree, slashes) = parse(source, BitsJoin::Booleans)?;
        if mixes_kinds(&tree, is_flag) {
            (tree, _) = parse(source, BitsJoin::Numbers)?;
        }
        let Names { field_paths, calls, spells_fields } = Names::of(&tree);
        let calls = calls.into_iter().filter_map(|(function, given)| {
            check_call(&function.text, given).err().map(|text| Word { text, at: function.at })
        });
        let divisions = slashes.into_iter().filter(|comment| could_divide(&comment.text)).map(|Word { at, .. }| Word {
            text: "`//` starts a comment; to divide write `/`, and for a comment like this one `/* … */`".to_owned(),
            at,
        });
        let mistakes = calls.chain(divisions).collect();
        Ok((Self { tree, field_paths, spells_fields }, mistakes))
    }

    pub(in crate::wiring) fn run(&self, inputs: Inputs<'_>) -> Evaluated<Value> {
        inputs.evaluate(&self.tree)
    }
}

/// Whether what follows `//` would compute, had there been one slash. Those who write it so end it with `#` too.
fn could_divide(comment: &str) -> bool {
    let code = comment.split_once(" # ").map_or(comment, |(code, _)| code);
    parse(code, BitsJoin::Numbers).is_ok_and(|(tree, _)| {
        let Names { field_paths, calls, .. } = Names::of(&tree);
        !matches!(tree, Node::Literal(Value::Text(_) | Value::Bool(_)) | Node::Text(_))
            && field_paths.iter().all(|field_path| Variable::ALL.iter().any(|it| it.name() == field_path.variable.text))
            && calls.iter().all(|(function, given)| check_call(&function.text, *given).is_ok())
    })
}
