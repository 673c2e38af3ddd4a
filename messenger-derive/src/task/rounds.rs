//! Cuts a body that ends in a `loop` into rounds, each of which can be started from the arguments alone.

use proc_macro2::TokenStream;
use syn::{Block, Expr, ExprLoop, Ident, Stmt, parse_quote};

use super::exits::can_end;
use crate::errors::Errors;

/// Says whether the body has rounds. A `let` above the loop prevents them, since a round could not bring it back.
pub(super) fn check(body: &Block, errors: &mut Errors) -> bool {
    let Some((position, last)) = final_loop(body) else { return false };
    let lets = Vec::from_iter(body.stmts[..position].iter().filter(|it| matches!(it, Stmt::Local(_))));
    if !lets.is_empty() && !can_end(last) {
        let why = "a saved task keeps only its arguments from one round to the next";
        for statement in &lets {
            let fix = "make it an argument, or move it inside the loop";
            errors.at(statement, format!("a `let` cannot stand above a loop that never ends, since {why}: {fix}"));
        }
    }
    lets.is_empty()
}

/// Begins each round by recording `arguments`, and passes over what is above the loop when a task resumes within it.
pub(super) fn insert(body: &mut Block, handle: &Ident, arguments: &TokenStream) {
    let Some((position, last)) = final_loop(body) else { return };
    let mut last = last.clone();
    last.body.stmts.insert(0, parse_quote!(#arguments.__round(&#handle).await;));
    body.stmts.remove(position);
    let (items, above): (Vec<_>, Vec<_>) = body.stmts.drain(..).partition(|it| matches!(it, Stmt::Item(_)));
    body.stmts = items;
    if !above.is_empty() {
        body.stmts.push(Stmt::Expr(parse_quote!(if !#handle.__is_in_loop() { #(#above)* }), None));
    }
    body.stmts.push(Stmt::Expr(Expr::Loop(last), Some(parse_quote!(;))));
}

/// The loop after which only items stand, with its position.
fn final_loop(body: &Block) -> Option<(usize, &ExprLoop)> {
    let is_empty = |it: &Stmt| matches!(it, Stmt::Expr(Expr::Verbatim(tokens), _) if tokens.is_empty());
    let position = body.stmts.iter().rposition(|it| !matches!(it, Stmt::Item(_)) && !is_empty(it))?;
    let Stmt::Expr(last, _) = &body.stmts[position] else { return None };
    Some((position, as_loop(last)?))
}

fn as_loop(expression: &Expr) -> Option<&ExprLoop> {
    match expression {
        Expr::Loop(found) => Some(found),
        Expr::Group(group) => as_loop(&group.expr),
        _ => None,
    }
}
