//! Tells the formats apart by their content, and names the files that are often mistaken for them.

use std::borrow::Cow;
use std::fmt;

use motefx_effect::{decode_text, limits};

use crate::error::{Error, Result};

/// A format that can be imported.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Format {
    /// Particle Designer's property list, or the same keys as JSON.
    Cocos,
    /// Particle Designer's `.pex` or `.lap`.
    Starling,
    /// A Godot 3 or 4 text scene or resource.
    Godot,
    /// A libGDX 2D particle effect.
    LibGdx,
    /// A Pixi particle-emitter configuration.
    Pixi,
    /// A Unity prefab or scene with a Particle System.
    Unity,
    /// An Effekseer project: `.efkproj` or `.efkefc`.
    Effekseer,
}

impl fmt::Display for Format {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Cocos => "Cocos particle file",
            Self::Starling => "Starling particle file",
            Self::Godot => "Godot scene",
            Self::LibGdx => "libGDX effect",
            Self::Pixi => "Pixi emitter",
            Self::Unity => "Unity prefab or scene",
            Self::Effekseer => "Effekseer effect",
        })
    }
}

impl Format {
    /// Its name after "a" or "an", as a sentence needs it.
    pub fn with_article(self) -> String {
        let name = self.to_string();
        format!("{} {name}", if name.starts_with('E') { "an" } else { "a" })
    }
}

pub(crate) const BINARY_PLIST: &[u8] = b"bplist";

/// The format that `file` seems to be in. A MoteFX effect is in none of them.
pub fn recognise(file: &[u8]) -> Option<Format> {
    identify(file).ok().map(|(format, _)| format)
}

/// The format and the text of `file`, or what it seems to be instead.
pub(crate) fn identify(file: &[u8]) -> Result<(Format, Cow<'_, str>)> {
    let refuse = |what: &str| {
        let known = "Unity (.prefab, .unity, .unitypackage), Effekseer (.efkefc, .efkproj), Godot (.tscn, .tres), \
                     Particle Designer (.plist, .pex), libGDX (.p) and Pixi (.json)";
        Error::new(format!("this seems to be {what}; the effects that can be imported are {known}"))
    };
    if file.len() > limits::FILE_BYTES {
        return Err(Error::new(format!("the file is over the limit of {} MiB", limits::FILE_BYTES >> 20)));
    }
    if file.starts_with(BINARY_PLIST) {
        let is_emitter = file.array_windows().any(|window| window == b"maxParticles");
        return if is_emitter { Ok((Format::Cocos, "".into())) } else { Err(refuse(OTHER_PLIST)) };
    }
    if crate::unity::is_binary(file) {
        return Ok((Format::Unity, "".into()));
    }
    if file.starts_with(crate::effekseer::SIGNATURE) {
        return Ok((Format::Effekseer, "".into()));
    }
    if let Some(what) = binary_kind(file) {
        return Err(refuse(what));
    }
    let text = decode_text(file).map_err(|problem| Error::first_of(problem.into()))?;
    match text_kind(&text) {
        Ok(format) => Ok((format, text)),
        Err(what) => Err(refuse(what)),
    }
}

const OTHER_PLIST: &str = "a property list with no maxParticles key, so not an emitter";

fn binary_kind(file: &[u8]) -> Option<&'static str> {
    const SIGNATURES: [(&[u8], &str); 12] = [
        (b"\x89PNG", "a PNG image"),
        (b"\xff\xd8\xff", "a JPEG image"),
        (b"GIF8", "a GIF image"),
        (b"MM\0*", "a TIFF image"),
        (b"II*\0", "a TIFF image"),
        (b"glTF", "a glTF model"),
        (b"PK\x03\x04", "a zip archive, which must be unpacked first"),
        (b"\x1f\x8b", "a gzip archive, which must be unpacked first"),
        (b"EFKM", "an Effekseer material, which is imported with an effect that uses it"),
        (b"SKFE", "a compiled Effekseer effect (.efk); import the .efkefc or .efkproj that it was exported from"),
        (b"RSRC", "a binary Godot resource, which Godot can save as .tscn or .tres"),
        (b"RSCC", "a binary Godot resource, which Godot can save as .tscn or .tres"),
    ];
    SIGNATURES.iter().find(|(signature, _)| file.starts_with(signature)).map(|&(_, what)| what)
}

fn text_kind(text: &str) -> std::result::Result<Format, &'static str> {
    let has = |word: &str| text.contains(word);
    let mut start = text.trim_start();
    while start.starts_with(';') {
        start = start.trim_start_matches(|character| !matches!(character, '\n' | '\r')).trim_start();
    }
    if start.starts_with("[gd_scene") || start.starts_with("[gd_resource") {
        return Ok(Format::Godot);
    }
    let is_json = start.starts_with(['{', '[', '/']);
    match start.chars().next() {
        None => Err("an empty file"),
        _ if has("--- !u!") && !is_json => Ok(Format::Unity),
        _ if start.starts_with("fileFormatVersion:") => Err("a Unity .meta file, and not the asset beside it"),
        _ if has("\n- Delay -") || has("\r- Delay -") => Ok(Format::LibGdx),
        Some('<') if has("<plist") || has("<dict") => match (has("maxParticles"), has("<key>frames</key>")) {
            (true, _) => Ok(Format::Cocos),
            (false, true) => Err("a sprite sheet's property list"),
            (false, false) => Err(OTHER_PLIST),
        },
        Some('<') if has("<particleEmitterConfig") || has("<maxParticles") => Ok(Format::Starling),
        Some('<') if has("<EffekseerProject") => Ok(Format::Effekseer),
        Some('<') => Err("XML or HTML that holds no emitter"),
        _ if is_json && has("\"emitters\"") => Err("a MoteFX effect, which opens without importing"),
        _ if is_json && has("particleLifespan") && has("maxParticles") => Ok(Format::Cocos),
        _ if is_json && has("lifetime") && (has("frequency") || has("behaviors")) => Ok(Format::Pixi),
        _ if is_json && has("\"frames\"") => Err("a sprite sheet's JSON"),
        _ if is_json && has("com.badlogic.gdx.graphics.g3d") => Err("a libGDX 3D effect (.pfx)"),
        _ if is_json => Err("JSON with no lifetime and frequency, so not an emitter"),
        _ if has("config_version") => Err("a Godot project's settings, not one of its scenes"),
        _ if has("lifetime") && has("frequency") => Err("a script; save its emitter's { } alone, as JSON"),
        _ => Err("text that holds no effect"),
    }
}
