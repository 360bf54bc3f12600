//! The page, as it is built into the program.

macro_rules! embedded {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../page/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = embedded![
    "assets.js",
    "bar.js",
    "camera.js",
    "control.js",
    "cover.js",
    "editor.js",
    "far-tile.js",
    "far.js",
    "findings.js",
    "gestures.js",
    "gpu.js",
    "ground.js",
    "index.html",
    "inspector.js",
    "land.js",
    "looks.js",
    "main.js",
    "map.js",
    "marks.js",
    "materials.js",
    "messages.js",
    "panel.js",
    "plane.js",
    "programs.js",
    "prop.js",
    "quality.js",
    "queue.js",
    "renderer.js",
    "restart.js",
    "saving.js",
    "scatter.js",
    "server.js",
    "shaders/air.glsl",
    "shaders/clouds.glsl",
    "shaders/common.glsl",
    "shaders/far.glsl",
    "shaders/ground.glsl",
    "shaders/light.glsl",
    "shaders/materials.glsl",
    "shaders/prop.glsl",
    "shaders/sky.glsl",
    "shaders/water.glsl",
    "shadow.js",
    "shortcuts.js",
    "sky.js",
    "squares.js",
    "stage.js",
    "steering.js",
    "stream.js",
    "style.css",
    "texture.js",
    "thing.js",
    "tile.js",
    "tools.js",
    "vector.js",
    "viewer.js",
    "walk.js",
    "walker.js",
    "water.js",
];

/// The page imports it by its path in the source tree, whose `..` steps end at the root of the site.
const PACKET: (&str, &str) = ("wire/js/packet.js", seamkit_wire::PACKET_JS);

/// The media type and the text of the file at a path of the site.
pub(crate) fn find(path: &str) -> Option<(&'static str, &'static str)> {
    let wanted = if path == "/" { "index.html" } else { path.strip_prefix('/')? };
    let (name, text) = FILES.iter().chain([&PACKET]).find(|(name, _)| *name == wanted)?;
    let kind = match name.rsplit('.').next() {
        Some("html") => "text/html; charset=utf-8",
        Some("css") => "text/css; charset=utf-8",
        Some("js") => "text/javascript; charset=utf-8",
        _ => "text/plain; charset=utf-8",
    };
    Some((kind, text))
}
