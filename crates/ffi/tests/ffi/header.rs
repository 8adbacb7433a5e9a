use crate::CRATE;

#[test]
fn the_committed_header_is_what_cbindgen_writes() {
    let config = cbindgen::Config::from_file(format!("{CRATE}/cbindgen.toml")).unwrap();
    let sources = ["src/lib.rs", "../sim/src/draw/records.rs", "../sim/src/draw/triangles/mod.rs"];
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
    assert!(std::fs::read_to_string(path).unwrap() == header, "stale: run `MOTEFX_BLESS=1 cargo test -p motefx-ffi`");
}

/// Games pass these sizes for ever. A struct that outgrows its own must be taught to accept it, in `pointers.rs`.
#[test]
#[cfg(target_pointer_width = "64")]
fn structs_have_the_sizes_of_the_first_release() {
    use motefx_ffi::{draw::*, effect::*, inspect::*, instance::*, layer::*};
    macro_rules! assert_sizes {
        ($($name:ident $bytes:literal)+) => { $(assert_eq!(size_of::<$name>(), $bytes, stringify!($name));)+ };
    }
    assert_sizes! {
        MotefxCamera 48 MotefxRecords 56 MotefxBatch 96 MotefxTriangles 40 MotefxDrawCall 40
        MotefxEffectInfo 72 MotefxParameter 40 MotefxTexture 24 MotefxRenderState 16 MotefxLayer 144
        MotefxTransform 32 MotefxInstanceInfo 40 MotefxBounds 28 MotefxEvent 56
    }
}
