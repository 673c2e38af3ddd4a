//! Each mistake is reported once, at its line and column, with what to write.

use crate::cast::*;

/// The one mistake among the `keys` of a wire that turns a hit into a hurt.
#[track_caller]
fn assert_mistake(keys: &str, phrase: &str) {
    assert_mistakes(&wire(&format!("on = 'combat.hit'; send = 'combat.hurt'; {keys}")), [phrase]);
}

#[test]
fn all_are_listed_from_the_top_down() {
    let file = "[[wire]]\nto = 'hreo'\non = 'general.tick'\n\n[[wire]]\n  on = 'combat.hti'\nto = 'hero'\nonse = true";
    assert_eq!(
        scene().messenger.load_wiring(file).unwrap_err().to_string(),
        "line 2, column 6: unknown path `hreo`; did you mean `hero`?\n\
         line 6, column 8: unknown message `combat.hti`; did you mean `combat.hit`?\n\
         line 8, column 1: unknown key `onse`; did you mean `once`?"
    );
}

#[test]
fn an_unknown_key() {
    assert_mistake("§filtre = 'true'", "did you mean `filter`?");
    assert_mistake("§xyzzy = 1", "expected one of");
    assert_mistake("post = { §sned = 'general.tick' }", "did you mean `send`?");
    assert_mistakes("[[§wires]]\non = 'general.tick'", ["did you mean `wire`?"]);
    assert_mistakes(&wire("§On = 'general.tick'; §too = 'hero'"), ["did you mean `on`?", "did you mean `to`?"]);
}

#[test]
fn a_missing_key() {
    assert_mistakes("\n§[[wire]]\nto = 'hero'", ["needs `on`"]);
    assert_mistakes("§[[wire]]\non = 'general.tick'", ["needs `to`"]);
    assert_mistake("post = §{}", "`post` needs `send`");
}

#[test]
fn a_key_of_the_wrong_type() {
    assert_mistake("once = §'yes'", "`once` takes `true` or `false`");
    assert_mistake("priority = §1.5", "`priority` takes a whole number");
    assert_mistake("priority = §3_000_000_000", "out of range");
    assert_mistake("to = §['hero']", "not a list");
    assert_mistake("filter = §1", "an expression in quotes");
    assert_mistake("map = §'message.damage'", "`map` takes a table");
    assert_mistake("post = §'general.tick'", "`post` takes a table");
    assert_mistakes("§[wire]\non = 'general.tick'", ["two pairs of brackets"]);
}

#[test]
fn bad_syntax_and_a_repeated_key() {
    assert_mistake("to = §hero", "this is not TOML");
    assert_mistake("§on = 'general.tick'", "duplicate key");
}

#[test]
fn a_newer_format_is_refused_as_that_alone() {
    assert_mistakes("format = §2\n[[wire]]\nfuture = true", ["format 2 is newer"]);
    assert_mistakes("format = §0", ["the first format is 1"]);
    assert_mistakes("format = §'1'", ["a whole number"]);
}

#[test]
fn an_unknown_message() {
    assert_mistakes(&wire("on = §'hit'; send = §'Combat.Hurt'"), ["`combat.hit`?", "`combat.hurt`?"]);
    assert_mistakes(&wire("on = §'table.ping'; to = 'hero'"), ["`#[message(save)]`"]);
    assert_mistake("post.send = §'general.tock'", "did you mean `general.tick`?");
}

#[test]
fn an_unknown_path() {
    assert_mistake("from = §'orc/swrod'", "did you mean `orc/sword`?");
    assert_mistake("to = §'sword'", "did you mean `orc/sword`?");
    assert_mistake("to = §''", "unknown path");
    assert_mistake("to = §'/'", "leave `to` out");
    assert_mistake("to = §'.'", "`load_wiring_in`");
    let error = Messenger::new().load_wiring(&wire("on = 'general.tick'; to = 'hero'")).unwrap_err();
    assert_mentions(&error.to_string(), ["`set_key`"]);
}

#[test]
fn a_target_without_the_handler() {
    assert_mistake("to = §'orc'", "has no handler for `combat.hurt`; its part `orc/sword` has one");
    assert_mistakes(&wire("on = 'general.show'; to = §'hero'"), ["a `Fighter`, has no handler for `general.show`"]);
}

#[test]
fn an_unknown_field() {
    assert_mistake("map = { §damgae = 1 }", "unknown field `damgae` in `combat.hurt`; did you mean `damage`?");
    assert_mistake("map.damage = '1 + message.§sped'", "in `combat.hit`; did you mean `speed`?");
    assert_mistake("filter = 'message.speed > mapped.§speed'", "unknown field `speed` in `combat.hurt`");
    assert_mistake(r#"filter = 'message[§"kye"] == "W"'"#, "did you mean `key`?");
    assert_mistake("filter = 'message.damage.§x > 0'", "it is a number");
    assert_mistake("filter = 'message.note.§len > 0'", "write `len()`");
    assert_mistake("post = { send = 'general.seen', map.§usde = 'acted' }", "did you mean `used`?");
}

#[test]
fn an_unknown_name_wherever_it_stands_in_an_expression() {
    let places = [
        "false && @",
        "if true { true } else { @ }",
        "if true { true } else if @ { true } else { false }",
        "[1, @].len() > 0",
        "#{ a: @ }.a",
        "`a${@}` == \"\"",
        "() ?? @",
        "message.note.contains(@)",
        "message.note.to_lower().contains(@)",
        "message.note.contains(@).to_string() == \"\"",
        "message.note[@] == \"\"",
        "[[1]][0][@] == 1",
        "1 in 0..@",
        "!(@)",
    ];
    for place in places {
        for (name, phrase) in
            [("message.§kye", "unknown field"), ("§x", "unknown variable"), ("§f()", "unknown function")]
        {
            assert_mistake(&format!("filter = '{}'", place.replace('@', name)), phrase);
        }
    }
}

#[test]
fn an_unknown_variable_or_function() {
    assert_mistake("filter = '§mesage.damage > 0'", "did you mean `message`?");
    assert_mistake("filter = '§damage > 0'", "did you mean `message.damage`?");
    assert_mistake("filter = 'message.key == §W'", "text goes in double quotes");
    assert_mistake("filter = '§acted'", "only `post` can read it");
    assert_mistake("map.damage = '§mapped.damage'", "only `filter` and `post` can read it");
    assert_mistake("map.damage = '§rond(message.speed)'", "did you mean `round`?");
}

#[test]
fn text_without_its_own_quotes_is_shown_with_them() {
    let noting = |value| wire(&format!("on = 'combat.hit'; to = 'hero'; map = {{ note = {value} }}"));
    assert_mistakes(&noting(r#""§idle""#), [r#"`'"idle"'`"#]);
    assert_mistakes(&noting(r#""very §idle""#), [r#"`'"very idle"'`"#]);
    assert_mistakes(&noting(r#""§""#), [r#"`'""'`"#]);
}

#[test]
fn an_expression_that_does_not_parse() {
    assert_mistake("filter = 'message.damage > §* 2'", "the expression in `filter` does not parse");
    assert_mistake("map.damage = '(1 + 2§'", "the expression in `map.damage` does not parse");
    assert_mistake("filter = 'message.damage §= 2'", "does not parse");
}

#[test]
fn columns_count_characters_past_escapes_and_line_ends() {
    assert_mistake(r#"filter = "message.note == \"é\u00e9\" && message.§not == 1""#, "`note`?");
    assert_mistake("filter = '''\nmessage.damage > 0 &&\r\n  message.§dam > 0'''", "`damage`?");
    assert_mistakes("\u{feff}§formt = 1\r\n[[wire]]\r\non = §'é'\r\nto = 'hero'", ["`format`?", "unknown message"]);
}

#[test]
fn a_field_that_nothing_fills_or_that_cannot_be_filled_so() {
    assert_mistakes(&wire("on = 'general.tick'; send = §'combat.hurt'"), ["needs the field `damage`"]);
    assert_mistakes(&wire("on = 'combat.hurt'; send = §§§'combat.hit'"), ["`speed`", "`key`", "`note`"]);
    assert_mistakes(&wire("on = 'combat.hit'; send = §'general.wind'"), ["nothing carries over"]);
    assert_mistake("map.damage = §256", "256");
    assert_mistake("map.damage = §true", "boolean");
    assert_mistake("map.damage = §1.5", "whole number");

    #[derive(Message, Serialize, Deserialize)]
    #[message(save)]
    struct Chord {
        note: u8,
    }
    assert_mistakes(&wire("on = 'combat.hit'; send = §'general.chord'"), ["`note` cannot carry over"]);
}
