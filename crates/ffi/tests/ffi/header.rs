use motefx_shader::{Language, Shading};

use crate::CRATE;

/// What cbindgen cannot see, since a macro declares it or a list holds it.
fn declarations() -> String {
    let mut text = String::from("\n// For `motefx_effect_shader`.\n");
    for (number, language) in Language::ALL.iter().enumerate() {
        text += &format!("#define MOTEFX_LANGUAGE_{} {number}\n", language.name.to_uppercase());
    }
    text += "\n// The numbers of a layer's material as they are now. Lengths are in the world's units. It fills a whole number of\n\
             // rows of four floats, which MoteFX's shaders read as they are.\ntypedef struct MotefxShading {\n";
    for parameter in Shading::PARAMETERS {
        let length = if parameter.floats > 1 { format!("[{}]", parameter.floats) } else { String::new() };
        text += &format!("  // {}\n  float {}{length};\n", parameter.doc, parameter.name);
    }
    let padding = 4 * Shading::ROWS - Shading::PARAMETERS.iter().map(|parameter| parameter.floats).sum::<usize>();
    if padding > 0 {
        text += &format!("  float padding[{padding}];\n");
    }
    text + "} MotefxShading;"
}

#[test]
fn the_committed_header_is_what_cbindgen_writes() {
    let mut config = cbindgen::Config::from_file(format!("{CRATE}/cbindgen.toml")).unwrap();
    config.after_includes = Some(declarations());
    let sources = [
        "src/lib.rs",
        "../sim/src/draw/records.rs",
        "../sim/src/draw/triangles/mod.rs",
        "../shader/src/base_mesh.rs",
        "../shader/src/shape.rs",
        "../shader/src/sheet.rs",
        "../shader/src/variant.rs",
    ];
    let builder = cbindgen::Builder::new().with_config(config);
    let builder = sources.iter().fold(builder, |builder, source| builder.with_src(format!("{CRATE}/{source}")));
    let mut written = Vec::new();
    builder.generate().unwrap().write(&mut written);
    // The records are documented for Rust.
    let names = [
        ("[`Self::FIRST`]", "MOTEFX_STRIP_FIRST"),
        ("[`Self::LAST`]", "MOTEFX_STRIP_LAST"),
        ("MotefxStripPoint_", "MOTEFX_STRIP_"),
        ("[`Detail`]", "detail"),
        ("[`Particle::", "a particle's `"),
        ("`]", "`"),
    ];
    let header = names.iter().fold(String::from_utf8(written).unwrap(), |text, (rust, c)| text.replace(rust, c));

    let path = format!("{CRATE}/include/motefx.h");
    if std::env::var_os("MOTEFX_BLESS").is_some() {
        std::fs::write(&path, &header).unwrap();
    }
    assert!(std::fs::read_to_string(path).unwrap() == header, "the header is stale: run scripts/generate");
}

/// Games pass these sizes for ever. A struct that outgrows its own must go on accepting it, with `give_grown`, and
/// moves from this list to `verbs.c`.
#[test]
#[cfg(target_pointer_width = "64")]
fn structs_have_the_sizes_of_the_first_release() {
    use motefx_ffi::{draw::*, effect::*, inspect::*, instance::*, layer::*};
    macro_rules! assert_sizes {
        ($($name:ident $bytes:literal)+) => { $(assert_eq!(size_of::<$name>(), $bytes, stringify!($name));)+ };
    }
    assert_sizes! {
        MotefxCamera 48 MotefxRecords 56 MotefxTriangles 40 MotefxDrawCall 40
        MotefxEffectInfo 72 MotefxParameter 40 MotefxTexture 24 MotefxRenderState 16
        MotefxTransform 32 MotefxInstanceInfo 40 MotefxBounds 28 MotefxEvent 56
    }
}
