//! Prints the graph of the `components` example, from which `docs/components.svg` is drawn.

#[path = "components/game/mod.rs"]
mod game;

use messenger::Graph;

use game::Game;

fn played() -> Graph {
    let mut game = Game::new();
    game::wire_in_rust(&mut game);
    game.messenger.record(1000);
    game.play();
    game.messenger.graph()
}

fn main() {
    print!("{}", played().to_dot());
}
