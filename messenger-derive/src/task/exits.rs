//! Finds out whether a loop can end.
//!
//! It reads tokens and not a syntax tree, so that it also sees into the arguments of a macro such as `select!`.

use proc_macro2::TokenTree;
use quote::ToTokens;
use syn::parse::discouraged::Speculative;
use syn::parse::{Parse, ParseStream, Parser};
use syn::{Block, ExprAsync, ExprClosure, ExprForLoop, ExprLoop, ExprWhile, ItemFn, Label, Lifetime, Token};

/// Whether the loop holds a `return`, a `?` or a `break` that leaves it.
pub(super) fn can_end(outer: &ExprLoop) -> bool {
    Search { label: outer.label.as_ref().map(|label| &label.name), is_nested: false }.finds_exit(&outer.body)
}

#[derive(Clone, Copy)]
struct Search<'a> {
    /// The label of the outer loop.
    label: Option<&'a Lifetime>,
    /// Whether a plain `break` would leave only an inner loop.
    is_nested: bool,
}

impl Search<'_> {
    fn finds_exit(self, tokens: impl ToTokens) -> bool {
        (|input: ParseStream<'_>| self.read(input)).parse2(tokens.into_token_stream()).unwrap_or(true)
    }

    fn read(self, input: ParseStream<'_>) -> syn::Result<bool> {
        // After a value, `|` is an operator and `?` an exit. Elsewhere they begin a closure and `?Sized`.
        let (mut found, mut follows_value) = (false, false);
        while !input.is_empty() {
            if follows_value && input.peek(Token![||]) {
                input.parse::<Token![||]>()?;
                follows_value = false;
            } else if skip_inner_function(input, follows_value) {
                follows_value = false;
            } else if let Some(inner) = self.inner_loop(input) {
                (found, follows_value) = (found || inner, false);
            } else if take::<Token![break]>(input).is_some() {
                found |= take::<Lifetime>(input).map_or(!self.is_nested, |label| Some(&label) == self.label);
            } else {
                let token: TokenTree = input.parse()?;
                found |= match &token {
                    TokenTree::Ident(word) => word == "return",
                    TokenTree::Punct(punct) => punct.as_char() == '?' && follows_value,
                    TokenTree::Group(group) => self.finds_exit(group.stream()),
                    TokenTree::Literal(_) => false,
                };
                follows_value = !matches!(&token, TokenTree::Punct(punct) if punct.as_char() != '?');
            }
        }
        Ok(found)
    }

    /// If a loop comes next, takes it and says whether it holds an exit from the outer one.
    fn inner_loop(self, input: ParseStream<'_>) -> Option<bool> {
        let in_body = |label: Option<Label>, body: Block| {
            let is_shadowed = label.is_some_and(|label| Some(&label.name) == self.label);
            Search { label: self.label.filter(|_| !is_shadowed), is_nested: true }.finds_exit(body)
        };
        if let Some(inner) = take::<ExprLoop>(input) {
            Some(in_body(inner.label, inner.body))
        } else if let Some(inner) = take::<ExprWhile>(input) {
            Some(self.finds_exit(inner.cond) || in_body(inner.label, inner.body))
        } else {
            take::<ExprForLoop>(input).map(|inner| self.finds_exit(inner.expr) || in_body(inner.label, inner.body))
        }
    }
}

/// Passes over a closure, an async block or a function, if one comes next: its exits are its own.
fn skip_inner_function(input: ParseStream<'_>, follows_value: bool) -> bool {
    let is_operator = follows_value && input.peek(Token![|]);
    !is_operator && take::<ExprClosure>(input).is_some()
        || take::<ExprAsync>(input).is_some()
        || take::<ItemFn>(input).is_some()
}

fn take<T: Parse>(input: ParseStream<'_>) -> Option<T> {
    let ahead = input.fork();
    let value = ahead.parse().ok()?;
    input.advance_to(&ahead);
    Some(value)
}

#[cfg(test)]
mod tests {
    fn can_end(body: &str) -> bool {
        super::can_end(&syn::parse_str(&format!("'outer: loop {{ {body} }}")).unwrap())
    }

    #[test]
    fn an_exit_is_found_wherever_it_stands() {
        let bodies = [
            "break",
            "return;",
            "step()?;",
            "if a || b { break }",
            "if a | b == c | d { break }",
            "let _ = a | step()? | b;",
            "match a { | 1 | 2 => break, _ => {} }",
            "let Some(a) = b else { break };",
            "'block: { break 'outer }",
            "for a in b { while c { loop { break 'outer } } }",
            "for a in b { return }",
            "for a in if b { break } else { c } {}",
            "call(|a| a, if b { break } else { c })",
            "select! { a = b => {} c = d => break, }",
            "select! { a = b => { for c in d {} break } }",
        ];
        for body in bodies {
            assert!(can_end(body), "{body}");
        }
    }

    #[test]
    fn the_exits_of_inner_loops_and_functions_do_not_count() {
        let bodies = [
            "continue 'outer",
            "loop { break }",
            "while a { break }",
            "for a in b { if c { break } }",
            "'inner: loop { loop { break 'inner } }",
            "'outer: loop { break 'outer }",
            "'block: { break 'block }",
            "call(|| return)",
            "call(a, move |b| { b?; return })",
            "let a = async move { b.await?; return };",
            "let a = async |b| { return };",
            "fn inner<T: ?Sized>() { return }",
            "impl<T: ?Sized> A<T> { pub fn inner() { a()?; } }",
            "join!(async { return }, task.run(|cx| { return }))",
            "select! { a = b => for c in d { break } }",
            "println!(\"break {:?}\", r#return)",
            "debug!(?a, b = ?c)",
        ];
        for body in bodies {
            assert!(!can_end(body), "{body}");
        }
    }
}
