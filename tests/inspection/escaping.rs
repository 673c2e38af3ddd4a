//! Keys and docs stay text. The tests that run Graphviz need `--include-ignored`, so that the others need only Rust.

use std::io::Write;
use std::process::{Command, Stdio};

use messenger::Graph;
use messenger::prelude::*;

use crate::game::*;

#[doc = r#"a "b" | [c](d) <i> `e` *f* _g_ &lt; \"#]
#[derive(Message)]
struct Odd(#[expect(dead_code, reason = "only described")] [u8; 1 | 2]);

/// Each key, and how it must read.
const KEYS: [(&str, &str); 9] = [
    (r#"x"]; evil -> node [label=""#, r#"x"]; evil -> node [label=""#),
    (r"\N \G \l end\", r"\N \G \l end\"),
    ("{a|b} <img src=x> &amp; &#65; #65;", "{a|b} <img src=x> &amp; &#65; #65;"),
    ("one\ntwo\r\0\u{1b}\u{2028}\u{ffff}", r"one\ntwo\r\u{0}\u{1b}\u{2028}\u{ffff}"),
    ("`**bold**` _it_ $$x$$ fa:fa-car", "`**bold**` _it_ $$x$$ fa:fa-car"),
    ("%%{init: {}}%% end", "%%{init: {}}%% end"),
    ("direction TB", "direction TB"),
    ("1. www.example.com", "1. www.example.com"),
    ("épée 剣 🗡", "épée 剣 🗡"),
];

/// The key is on a frame and on a box.
fn graph_with(key: &str) -> Graph {
    let mut messenger = Messenger::new();
    let object = keyed_group(&mut messenger, key);
    let orc = messenger.register_in(object, Orc, All);
    messenger.set_key(orc, key).unwrap();
    messenger.graph()
}

/// The lines of text in the picture that `dot` draws, and how many boxes it has.
fn rendered(graph: &Graph) -> (Vec<String>, usize) {
    let dot = Command::new("dot").arg("-Tjson").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn();
    let mut dot = dot.expect("this test needs Graphviz's `dot`");
    dot.stdin.take().unwrap().write_all(graph.to_dot().as_bytes()).unwrap();
    let output = dot.wait_with_output().unwrap();
    assert!(output.status.success(), "{}", graph.to_dot());
    let picture: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    let boxes = picture["objects"].as_array().unwrap();
    let strokes = boxes.iter().filter_map(|it| it["_ldraw_"].as_array()).flatten();
    (strokes.filter_map(|stroke| Some(stroke["text"].as_str()?.to_owned())).collect(), boxes.len())
}

#[test]
#[ignore = "needs Graphviz's `dot`"]
fn graphviz_draws_keys_as_they_are() {
    let (_, plain_boxes) = rendered(&graph_with("plain"));
    for (key, shown) in KEYS {
        let (lines, boxes) = rendered(&graph_with(key));
        assert_eq!(lines.iter().filter(|&line| line == shown).count(), 2, "{shown} in {lines:?}");
        assert_eq!(boxes, plain_boxes);
    }
}

#[test]
#[ignore = "needs Graphviz's `dot`"]
fn graphviz_draws_docs_as_they_are() {
    let mut messenger = recording();
    messenger.broadcast(Odd([0; 3]));
    let (lines, _) = rendered(&messenger.graph());
    assert!(lines.join(" ").contains(r#"a "b" | [c](d) <i> `e` *f* _g_ &lt; \"#), "{lines:?}");
}

#[test]
fn dot_gets_escapes_for_quotes_backslashes_entities_and_line_breaks() {
    let dot = graph_with("\"] \\N &lt;\n").to_dot();
    assert!(dot.contains(r#"[label="Orc\n\"] \\N &amp;lt;\\n","#), "{dot}");
}

#[test]
fn mermaid_gets_entities_for_all_that_it_would_read() {
    for (key, shown) in KEYS {
        let chart = graph_with(key).to_mermaid();
        assert_eq!(chart.lines().count(), graph_with("plain").to_mermaid().lines().count());
        let label = chart.lines().find_map(|line| line.strip_prefix("    n1[\"Orc<br>")?.strip_suffix("\"]")).unwrap();
        assert!(!label.contains(|it| "\"`<>&|[]{}%$*_:\\".contains(it)), "{label}");
        assert!(!chart.contains("direction ") && !chart.contains("www.") && !label.starts_with("1."));
        let (start, entities) = label.split_once('#').map_or((label, None), |(start, rest)| (start, Some(rest)));
        let decoded = entities.into_iter().flat_map(|rest| rest.split('#')).map(|entity| {
            let (code, after) = entity.split_once(';').unwrap();
            format!("{}{after}", char::from_u32(code.parse().unwrap()).unwrap())
        });
        assert_eq!(format!("{start}{}", decoded.collect::<String>()), shown);
    }
}

#[test]
fn markdown_keeps_docs_and_types_in_their_cells() {
    let page = messenger::catalog().to_markdown();
    let row = page.lines().find(|row| row.contains("general.odd")).unwrap();
    let expected = r#"| a "b" \| \[c\](d) \<i\> \`e\` \*f\* \_g\_ \&lt; \\ | 0: \[u8; 1 \| 2\] |"#;
    assert!(row.contains(expected), "{row}");
}

#[test]
fn a_line_break_in_a_key_or_a_payload_starts_no_line_of_a_report() {
    #[derive(Message)]
    struct Verse;

    impl std::fmt::Debug for Verse {
        fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
            f.write_str("roses\nviolets")
        }
    }

    let mut messenger = recording();
    let object = keyed_group(&mut messenger, "one\ntwo");
    messenger.send_to(object, Verse);
    let report = messenger.history().to_string();
    assert!(report.contains(r"roses\nviolets") && report.contains(r#"Group "one\ntwo""#), "{report}");
}
