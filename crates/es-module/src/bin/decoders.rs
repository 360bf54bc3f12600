//! The ES module's image decoders. They hold no kit, so every package has the same.

fn main() {
    seamkit_es_module::serve_decoders();
}
