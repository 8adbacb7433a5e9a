//! Names for the files that people choose in place of an image or a mesh.

/// Each kind's signature, and how far into the file that is.
const SIGNATURES: &[(usize, &[u8], &str)] = &[
    (0, b"gimp xcf", "a GIMP document (XCF)"),
    (4, b"\xe0\xa5", "an Aseprite document"),
    (0, b"PDN3", "a Paint.NET document"),
    (0, b"PK\x03\x04", "a zip archive, as Krita, OpenRaster and USDZ files are"),
    (0, b"%PDF", "a PDF or Illustrator document"),
    (0, b"<svg", "an SVG drawing"),
    (0, b"<?xml", "XML, as SVG and Collada files are"),
    (0, b"<!doctype html", "a web page, perhaps from a download that failed"),
    (0, b"<html", "a web page, perhaps from a download that failed"),
    (4, b"ftypavi", "an AVIF image"),
    (4, b"ftyphei", "a HEIC image"),
    (4, b"ftyp", "a HEIF image or a video"),
    (0, b"\xff\x0a", "a JPEG XL image"),
    (4, b"JXL ", "a JPEG XL image"),
    (4, b"jP  ", "a JPEG 2000 image"),
    (0, b"\xabKTX", "a KTX texture"),
    (0, b"PVR\x03", "a PVR texture"),
    (0, b"\x13\xab\xa1\x5c", "an ASTC texture"),
    (0, b"GST2", "a texture that Godot has imported"),
    (0, b"\0\0\x01\0", "a Windows icon"),
    (0, b"BLENDER", "a Blender file"),
    (0, b"ply\n", "a PLY model"),
    (0, b"solid ", "an STL model"),
    (0, b"#usda", "a USD scene"),
    (0, b"PXR-USDC", "a USD scene"),
];

/// What `file` is, if it is a well-known kind that is not read.
pub(crate) fn describe(file: &[u8]) -> Option<&'static str> {
    let found = SIGNATURES.iter().find(|(offset, signature, _)| {
        file.get(*offset..offset + signature.len()).is_some_and(|bytes| bytes.eq_ignore_ascii_case(signature))
    });
    found.map(|(_, _, what)| *what)
}
