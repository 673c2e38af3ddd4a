//! Signing in.

use crate::game::*;
use crate::server::Server;

#[test]
fn a_token_lets_a_bridge_in_and_a_wrong_one_is_reported() {
    let server = Server::with_config("authorization { timeout: 60, token: sesame }");
    assert_carries(&arena(&server).token("sesame").name("test"));
    Game::new(arena(&server).token("barley")).await_fault("authorization violation");
}

#[test]
fn an_nkey_lets_a_bridge_in() {
    // A pair that was made for this test alone.
    const PUBLIC: &str = "UCRE2CKAXHVYYJTGRFT3RVFCTUAFOQXHJL57XVLYB3KEXGZOWTVAIVVK";
    const SEED: &str = "SUAF43ITIL2HMMXI5C2YB2D3ATBPW67HV5WGPB4VCCFU4AFCW424USZK3Q";
    let server = Server::with_config(&format!("authorization {{ timeout: 60, users: [{{nkey: {PUBLIC}}}] }}"));
    assert_carries(&arena(&server).nkey(SEED));
}
