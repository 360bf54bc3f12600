//! The ES module's decoders of images and kit files. They hold no kit, so every package has the same.

fn main() {
    seamkit_es_module::serve_decoders();
}
