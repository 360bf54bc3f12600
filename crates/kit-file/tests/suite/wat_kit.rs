//! A small kit in WebAssembly's text format, so that tests need no wasm target. Other crates' tests take this file too.

#![allow(dead_code, reason = "no one suite uses all of it")]

use seamkit_contract::Description;

/// Ridges that run corner to corner, up to 1 m high: an expression of the sample's `$x` and `$z`, in half metres.
pub(crate) const RIDGES: &str = "(f32.abs (f32.div (f32.convert_i32_s (i32.sub \
    (i32.and (i32.add (local.get $x) (local.get $z)) (i32.const 127)) (i32.const 64))) (f32.const 64)))";
pub(crate) const ENDLESS_LOOP: &str = "(loop (br 0))";

/// A kit with one feature, `hills`, and one coat.
#[derive(Clone, Copy)]
pub(crate) struct WatKit<'a> {
    pub name: &'a str,
    pub version: u32,
    /// The metres that `sample` is multiplied by.
    pub height: f32,
    pub sample: &'a str,
    /// What the feature does first. `$width` and `$depth` count the samples.
    pub first: &'a str,
    /// More of the module.
    pub more: &'a str,
    pub memory: &'a str,
}

pub(crate) const SOUND: WatKit =
    WatKit { name: "ridges", version: 1, height: 4.0, sample: RIDGES, first: "", more: "", memory: "4 4096" };

impl WatKit<'_> {
    pub(crate) fn module(&self) -> Vec<u8> {
        let WatKit { height, sample, first, more, memory, .. } = self;
        wat::parse_str(format!(
            r#"(module
            (import "seamkit" "ask" (func $ask (param i32 i32 i32 i32)))
            {more}
            (memory (export "memory") {memory})
            ;; The replies to `List` and `Paint`, and the tag of that to `Feature`. The question `Call` is the 0 at 0.
            (data (i32.const 16) "\01\01\00\00\00\05\00\00\00hills\00\00\00\90\41\00\00\00\00\00\00\00\00")
            (data (i32.const 64) "\01\00\70\98\50\00\00\00\00")
            (data (i32.const 1023) "\01")
            (func (export "seamkit_serve") (param $length i32)
                (local $x i32) (local $z i32) (local $n i32) (local $width i32) (local $depth i32)
                (call $ask (i32.const 0) (i32.const 1) (i32.const 256) (local.get $length))
                (if (i32.eq (i32.load8_u (i32.const 256)) (i32.const 1))
                    (then (call $ask (i32.const 16) (i32.const 27) (i32.const 0) (i32.const 0)) (return)))
                (if (i32.eq (i32.load8_u (i32.const 256)) (i32.const 6))
                    (then (call $ask (i32.const 64) (i32.const 9) (i32.const 0) (i32.const 0)) (return)))
                ;; The grid lies at 261: x, z, step, width, depth.
                (local.set $width (i32.load (i32.const 273)))
                (local.set $depth (i32.load (i32.const 277)))
                {first}
                (loop
                    (local.set $x (i32.add (i32.load (i32.const 261))
                        (i32.mul (i32.load (i32.const 269)) (i32.rem_u (local.get $n) (local.get $width)))))
                    (local.set $z (i32.add (i32.load (i32.const 265))
                        (i32.mul (i32.load (i32.const 269)) (i32.div_u (local.get $n) (local.get $width)))))
                    (f32.store offset=1024 (i32.shl (local.get $n) (i32.const 2)) (f32.mul (f32.const {height}) {sample}))
                    (local.set $n (i32.add (local.get $n) (i32.const 1)))
                    (br_if 0 (i32.lt_u (local.get $n) (i32.mul (local.get $width) (local.get $depth)))))
                (call $ask (i32.const 1023) (i32.const 1) (i32.const 1024) (i32.shl (local.get $n) (i32.const 2)))))"#
        ))
        .unwrap()
    }

    pub(crate) fn description(&self) -> Description {
        Description::new(self.name, "Ridges from corner to corner").version(self.version)
    }

    pub(crate) fn file(&self) -> Vec<u8> {
        seamkit_kit_file::seal(&self.module(), &self.description())
    }
}
