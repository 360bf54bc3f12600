//! The files of the ES module's npm package.

use serde_json::json;

/// The name of this crate's program, which is built for wasm beside the user's.
pub const DECODERS: &str = "seamkit-decoders";

/// Each file's name and bytes, for a program that was built for wasm from the crate of this name and version.
pub fn package(name: &str, version: &str, [wasm, decoders]: [Vec<u8>; 2]) -> Vec<(&'static str, Vec<u8>)> {
    let manifest = json!({
        "name": name.to_lowercase(),
        "version": version,
        "description": "Game terrain from seamkit kits, as WebAssembly",
        "type": "module",
        "exports": { ".": { "types": "./index.d.ts", "default": "./index.js" }, "./seamkit.wasm": "./seamkit.wasm", "./decoders.wasm": "./decoders.wasm" },
        "files": ["index.js", "index.d.ts", "decoders.js", "instance.js", "kits.js", "packet.js", "seamkit.wasm", "decoders.wasm"],
        "sideEffects": false,
        "engines": { "node": ">=20.16" },
    });
    // Each script names the others by their places in the source tree.
    let script = |text: &str| {
        let text = text.replace("../../wire/js/packet.js", "./packet.js").replace("./types.js", "./index.js");
        text.replace("\"seamkit-package\"", &manifest["name"].to_string()).into_bytes()
    };
    vec![
        ("seamkit.wasm", wasm),
        ("decoders.wasm", decoders),
        ("index.js", script(include_str!("../js/index.js"))),
        ("decoders.js", script(include_str!("../js/decoders.js"))),
        ("instance.js", script(include_str!("../js/instance.js"))),
        ("kits.js", script(include_str!("../js/kits.js"))),
        ("index.d.ts", include_str!("../js/types.d.ts").into()),
        ("packet.js", seamkit_wire::PACKET_JS.into()),
        ("package.json", format!("{manifest:#}\n").into()),
    ]
}
