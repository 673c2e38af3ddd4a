// Checks one build of this crate: node check.mjs BUILD MODULE

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";

const [build, path] = process.argv.slice(2);
const module = new WebAssembly.Module(readFileSync(path));
const imports = WebAssembly.Module.imports(module);

// A panic spoils an instance, so each check has its own.
function game() {
  const { exports } = new WebAssembly.Instance(module, {});
  exports.keep_panic_text();
  return exports;
}

function panicText(play) {
  const exports = game();
  assert.throws(() => play(exports), WebAssembly.RuntimeError);
  const bytes = [];
  for (let byte; (byte = exports.panic_text_byte(bytes.length)); ) bytes.push(byte);
  return Buffer.from(bytes).toString();
}

const checks = {
  default() {
    assert.deepEqual(imports, []);
    assert.equal(game().send_every_way(), 111_111);
    const text = panicText((game) => game.process_within_seconds(1));
    assert.match(text, /use `Budget::until`, or the feature `web`/);
    assert.match(text, /^panicked at src\/lib\.rs/);
  },

  serde() {
    checks.default();
    assert.equal(game().save_and_restore(), 7);
    // `tests/games/fixture.rs` expects the same of a native build.
    const checksums = [0, 6].map((seconds) => BigInt.asUintN(64, game().checksum_of_saved_game(seconds)));
    assert.deepEqual(checksums, [7486637104199820614n, 6122883534238416846n]);
  },

  // The constructors are left to the host, and until it calls them no handler is registered.
  unregistered() {
    const text = panicText((game) => game.send_every_way());
    assert.match(text, /cannot register handlers on this platform.*`subscribe`/);
    assert.equal(game().subscribe_by_hand(), 5);

    const constructed = game();
    constructed.__wasm_call_ctors();
    assert.equal(constructed.send_every_way(), 111_111);
  },

  // Running it takes the glue that wasm-bindgen's own tool generates.
  web() {
    assert.ok(imports.some(({ name }) => name.startsWith("__wbg_now_")), "it does not import `performance.now`");
  },
};

checks[build]();
console.log(`${build}: ok`);
