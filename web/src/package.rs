//! The files of the ES module's npm package.

use serde_json::json;

/// Each file's name and bytes, for a program that was built for wasm from the crate of this name and version.
pub fn package(name: &str, version: &str, wasm: Vec<u8>) -> Vec<(&'static str, Vec<u8>)> {
    let manifest = json!({
        "name": name.to_lowercase(),
        "version": version,
        "description": "Game terrain from seamkit kits, as WebAssembly",
        "type": "module",
        "exports": { ".": { "types": "./index.d.ts", "default": "./index.js" }, "./seamkit.wasm": "./seamkit.wasm" },
        "files": ["index.js", "index.d.ts", "packet.js", "seamkit.wasm"],
        "sideEffects": false,
        "engines": { "node": ">=20.16" },
    });
    vec![
        ("seamkit.wasm", wasm),
        (
            "index.js",
            include_str!("../module/index.js")
                .replace("../page/packet.js", "./packet.js")
                .replace("./types.js", "./index.js")
                .replace("\"seamkit-package\"", &manifest["name"].to_string())
                .into(),
        ),
        ("index.d.ts", include_str!("../module/types.d.ts").into()),
        ("packet.js", include_str!("../page/packet.js").into()),
        ("package.json", format!("{manifest:#}\n").into()),
    ]
}
