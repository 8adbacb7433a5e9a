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
