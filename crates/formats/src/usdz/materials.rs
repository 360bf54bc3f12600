//! The materials of a USDZ, each a `UsdPreviewSurface`.

use crate::scene::Kind;

/// One that takes its colour from the vertices.
pub(super) fn plain(kind: Kind) -> String {
    let (name, opacity, roughness) = (kind.material(), kind.opacity(), kind.roughness());
    let inputs = [
        connect(name, "color3f inputs:diffuseColor", "colour.outputs:result"),
        format!("float inputs:opacity = {opacity}"),
        format!("float inputs:roughness = {roughness}"),
    ];
    let lines = ["string inputs:varname = \"displayColor\"", "float3 outputs:result"].map(String::from);
    material(name, &inputs, &shader("colour", "UsdPrimvarReader_float3", &lines))
}

/// That of a chunk's baked ground, whose pictures are `NAME_colour.png` and `NAME_normal.png`.
pub(super) fn baked(name: &str) -> String {
    const AS_NORMALS: [&str; 3] = [
        "token inputs:sourceColorSpace = \"raw\"",
        "float4 inputs:scale = (2, 2, 2, 1)",
        "float4 inputs:bias = (-1, -1, -1, 0)",
    ];
    let normal = connect(name, "normal3f inputs:normal", "normal.outputs:rgb");
    pictured(name, "clamp", &[normal], &texture(name, "normal", "clamp", &AS_NORMALS))
}

/// That of a part of an own model, whose picture is `NAME_colour.png`.
pub(super) fn of_model(name: &str, is_cut_out: bool) -> String {
    let cutout =
        [connect(name, "float inputs:opacity", "colour.outputs:a"), "float inputs:opacityThreshold = 0.5".into()];
    pictured(name, "repeat", if is_cut_out { &cutout } else { &[] }, "")
}

fn pictured(name: &str, wrap: &str, inputs: &[String], shaders: &str) -> String {
    let own = [connect(name, "color3f inputs:diffuseColor", "colour.outputs:rgb"), "float inputs:roughness = 1".into()];
    let colour = texture(name, "colour", wrap, &["token inputs:sourceColorSpace = \"sRGB\"", "float outputs:a"]);
    let lines = ["string inputs:varname = \"st\"", "float2 outputs:result"].map(String::from);
    material(name, &[&own, inputs].concat(), &(colour + shaders + &shader("st", "UsdPrimvarReader_float2", &lines)))
}

fn texture(material: &str, name: &str, wrap: &str, more: &[&str]) -> String {
    let mut lines = vec![
        format!("asset inputs:file = @{material}_{name}.png@"),
        connect(material, "float2 inputs:st", "st.outputs:result"),
        format!("token inputs:wrapS = \"{wrap}\""),
        format!("token inputs:wrapT = \"{wrap}\""),
        "float3 outputs:rgb".into(),
    ];
    lines.extend(more.iter().map(|&line| line.into()));
    shader(name, "UsdUVTexture", &lines)
}

fn material(name: &str, inputs: &[String], shaders: &str) -> String {
    let output = connect(name, "token outputs:surface", "surface.outputs:surface");
    let surface = shader("surface", "UsdPreviewSurface", &[inputs, &["token outputs:surface".into()]].concat());
    format!("    def Material \"{name}\"\n    {{\n        {output}\n{surface}{shaders}    }}\n")
}

fn shader(name: &str, id: &str, lines: &[String]) -> String {
    let lines = String::from_iter(lines.iter().map(|line| format!("            {line}\n")));
    format!(
        "        def Shader \"{name}\"\n        {{\n            uniform token info:id = \"{id}\"\n{lines}        }}\n"
    )
}

fn connect(material: &str, input: &str, output: &str) -> String {
    format!("{input}.connect = </World/Materials/{material}/{output}>")
}
