//! How does it all connect?

use messenger::prelude::*;
use messenger::{Graph, GraphEdgeKind, GraphNodeKind};

use crate::game::*;

/// A box's name, after those of the boxes around it.
fn place(graph: &Graph, at: usize) -> String {
    let node = &graph.nodes()[at];
    node.parent.map_or(node.name.clone(), |parent| format!("{}/{}", place(graph, parent), node.name))
}

fn listeners(graph: &Graph) -> Vec<String> {
    let boxes = graph.nodes().iter().enumerate().filter(|(_, node)| node.kind == GraphNodeKind::Listeners);
    boxes.map(|(at, node)| format!("{} {} {:?}", node.count, place(graph, at), node.notes)).collect()
}

fn arrows(graph: &Graph, kind: GraphEdgeKind) -> Vec<String> {
    let edges = graph.edges().iter().filter(|edge| edge.kind == kind);
    let line = edges.map(|edge| format!("{} > {} {}", place(graph, edge.from), place(graph, edge.to), edge.label));
    line.map(|line| line.trim_end().to_owned()).collect()
}

#[test]
fn a_thousand_objects_with_their_parts_and_wires_are_drawn_once() {
    let mut messenger = Messenger::new();
    for number in 0..1000 {
        let object = keyed_group(&mut messenger, &format!("orc-{number}"));
        let (orc, sound) = (messenger.register_in(object, Orc, Melee), messenger.register_in(object, Sound, ()));
        messenger.set_key(orc, "body").unwrap();
        messenger.set_enabled(sound, number >= 3);
        messenger.connect(Wire::on::<Died>().from(orc).map(|_| Hit(0)).to(sound));
    }
    let hero = keyed_group(&mut messenger, "hero");
    messenger.register_in(hero, Shield, Melee);

    let graph = messenger.graph();
    let expected = [
        r#"1000 Group ["orc-0, orc-1, …"]"#,
        r#"1000 Group/Orc ["body"]"#,
        r#"1000 Group/Sound ["(3 disabled)"]"#,
        r#"1 Group ["hero"]"#,
        "1 Group/Shield []",
    ];
    assert_eq!(listeners(&graph), expected);
    assert_eq!(arrows(&graph, GraphEdgeKind::Wire), ["Group/Orc > Group/Sound Died → Hit ×1000"]);
    let expected = ["Combat/Melee/Hit > Group/Orc", "Combat/Melee/Hit > Group/Shield"];
    assert_eq!(arrows(&graph, GraphEdgeKind::Listens), expected);
    let expected = ["Combat/Died > Group/Sound", "Combat/Melee/Hit > Group/Sound", "General/Weather > Group/Sound"];
    assert_eq!(arrows(&graph, GraphEdgeKind::Handles), expected);
}

#[test]
fn taps_tasks_and_wires_without_a_source_hang_from_their_messages() {
    let mut messenger = Messenger::new();
    let shield = messenger.register(Shield, ());
    messenger.with(shield, |_, cx| cx.spawn(async |task| _ = task.next::<Ping>().await));
    messenger.tap(Melee, |_, _| {});
    messenger.connect(Wire::on::<Died>().run(|_, _| {}));
    messenger.connect(Wire::on::<Died>().owner(shield).run(|_, _| {}));
    let graph = messenger.graph();
    assert_eq!(listeners(&graph), ["1 Shield []", "1 Tap []"]);
    assert_eq!(
        arrows(&graph, GraphEdgeKind::Listens),
        ["Combat/Melee/Hit > Tap", "General/Ping > Shield a task waits"]
    );
    assert_eq!(arrows(&graph, GraphEdgeKind::Wire), ["Combat/Died > Shield Died", "Combat/Died > game loop Died"]);
}

#[test]
fn senders_are_drawn_while_recording_and_outlast_the_ring() {
    let mut messenger = Messenger::new();
    messenger.register(Orc, All);
    messenger.register(Script::new(|cx| cx.broadcast(Hit(10))), All);
    messenger.record(1);
    messenger.broadcast(Ping);
    let expected = ["Script > Combat/Melee/Hit", "Orc > Combat/Died", "game loop > General/Ping"];
    assert_eq!(arrows(&messenger.graph(), GraphEdgeKind::Sends), expected);
    assert!(messenger.graph().to_dot().contains("Orc (removed)"));
    messenger.record(0);
    assert_eq!(arrows(&messenger.graph(), GraphEdgeKind::Sends), [""; 0]);
}

#[test]
fn an_owner_with_arrows_is_drawn_inside_its_own_frame() {
    let mut messenger = Messenger::new();
    let orc = messenger.register(Orc, All);
    let shield = messenger.register_in(orc, Shield, ());
    messenger.connect(Wire::on::<Hit>().from(orc).to(shield));
    let expected = r#"flowchart LR
  subgraph f0["Orc"]
    n0["Orc"]
    n1["Shield"]
  end
  subgraph f2["Combat"]
    subgraph f3["Melee"]
      n4("Hit<br>combat.melee.hit<br>A blow has landed.")
    end
  end
  n4 --> n0
  n4 -.->|"direct"| n1
  n0 ==>|"Hit"| n1
"#;
    assert_eq!(messenger.graph().to_mermaid(), expected);
}

#[test]
fn the_order_in_which_types_were_first_used_does_not_show() {
    let draw = |sends: [fn(&mut Messenger) -> Delivery; 3]| {
        let mut messenger = recording();
        sends.into_iter().for_each(|send| _ = send(&mut messenger));
        messenger.graph()
    };
    let graph = draw([|it| it.broadcast(Ping), |it| it.broadcast(Hit(1)), |it| it.broadcast(Died)]);
    assert_eq!(graph, draw([|it| it.broadcast(Died), |it| it.broadcast(Hit(1)), |it| it.broadcast(Ping)]));
    let names: Vec<_> = graph.nodes().iter().map(|node| node.name.as_str()).collect();
    assert_eq!(names, ["Combat", "Died", "Melee", "Hit", "General", "Ping", "game loop"]);
}
