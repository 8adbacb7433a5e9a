//! What each of Unity's shaders does with a material's properties. A material keeps those of every shader it ever had.

use motefx_effect::model::Blend;

use super::context::Context;
use super::node::{Field, Reference};
use super::project::has_extension;

/// The GUID under which Unity keeps its own materials, textures and shaders.
pub const BUILT_IN: &str = "0000000000000000f000000000000000";

const URP_PARTICLES_UNLIT: &str = "0406db5a14f94604a8c57ccfbc9f3b46";
const URP_PARTICLES_LIT: [&str; 2] = ["b7839dad95683814aa64166edc107ae2", "8516d7a69675844a7a0b7095af7c46af"];
const URP_UNLIT: &str = "650dd9526735d5b46b79224bc6e94025";
const URP_LIT: [&str; 2] = ["933532a4fcc9baf4fa0491de14d08ed7", "8d2bb70cbf9db8d4da26e15b26e74248"];

/// The tint at which Unity's legacy shaders, and the many that were copied from them, change nothing.
const NEUTRAL_TINT: [f32; 4] = [0.5; 4];

/// A material's saved values.
#[derive(Clone, Copy)]
pub struct Properties<'a>(pub Field<'a>);

impl<'a> Properties<'a> {
    /// A list has one-key maps, or in old files pairs, and in the oldest it is a map that repeats one key.
    pub fn all(self, list: &str) -> impl Iterator<Item = (&'a str, Field<'a>)> + use<'a> {
        let list = self.0.get("m_SavedProperties").get(list);
        list.items().chain(list.entries().map(|(_, pair)| pair)).filter_map(|item| match item.get("first") {
            first if first.exists() => Some((first.get("name").or(first).text(), item.get("second"))),
            _ => item.entries().next(),
        })
    }

    pub fn get(self, list: &str, name: &str) -> Field<'a> {
        self.all(list).find(|(own, _)| *own == name).map_or(Field(None), |(_, field)| field)
    }

    pub fn number(self, name: &str) -> Field<'a> {
        self.get("m_Floats", name).or(self.get("m_Ints", name))
    }

    pub fn has_texture(self, name: &str) -> bool {
        self.get("m_TexEnvs", name).get("m_Texture").reference().is_some()
    }

    pub fn has_keyword(self, keyword: &str) -> bool {
        let written = self.0.get("m_ShaderKeywords");
        let listed = self.0.get("m_ValidKeywords").items().chain(written.items()).map(Field::text);
        written.text().split_whitespace().chain(listed).any(|own| own == keyword)
    }

    /// Whether it is of a scriptable render pipeline, whose projects are linear unless someone changes that.
    pub fn suggests_linear(self) -> bool {
        let shader = self.0.get("m_Shader").reference().filter(|shader| shader.guid != Some(BUILT_IN));
        shader.is_some_and(|shader| shader.id != 4_800_000 || self.get("m_TexEnvs", "_BaseMap").exists())
    }
}

/// Which properties a shader reads, and how.
#[derive(Clone, Copy, Default)]
pub struct Shader<'a> {
    pub blend: Option<Blend>,
    pub texture: &'a str,
    pub tint: &'a str,
    /// Whether colour is doubled, and whether alpha is.
    pub doubles: [bool; 2],
    pub is_lit: bool,
    pub is_cut_out: bool,
    /// Whether it has the colour modes, fades and distortion of the Standard Particle shaders.
    pub has_particle_options: bool,
    pub has_emission: bool,
    pub ignores_particle_color: bool,
    /// Whether all of this is a guess.
    pub is_custom: bool,
}

pub fn identify<'a>(properties: Properties<'a>, context: &mut Context) -> Shader<'a> {
    let reference = properties.0.get("m_Shader").reference();
    let known = reference.and_then(|shader| match shader.guid? {
        BUILT_IN => built_in(shader.id, properties, context),
        guid => universal(guid, properties),
    });
    known.unwrap_or_else(|| guess(reference, properties, context))
}

fn built_in<'a>(id: i64, properties: Properties, context: &mut Context) -> Option<Shader<'a>> {
    let plain = |blend| Shader { blend: Some(blend), texture: "_MainTex", ..Shader::default() };
    let doubled = |blend| Shader { tint: "_TintColor", doubles: [true; 2], ..plain(blend) };
    let solid = |shader| Shader { ignores_particle_color: true, ..shader };
    Some(match id {
        200 => doubled(Blend::Additive),
        201 => {
            context.job.report.approximated("Additive-Multiply only adds, and does not darken");
            doubled(Blend::Additive)
        }
        202 => plain(Blend::Screen),
        203 | 209 => doubled(Blend::Alpha),
        205 | 10723 => plain(Blend::Multiply),
        206 => Shader { doubles: [true, false], ..plain(Blend::Multiply) },
        207 => plain(Blend::Premultiplied),
        208 | 10722 => Shader { is_lit: true, ..plain(Blend::Alpha) },
        10720 => plain(Blend::Additive),
        10721 => plain(Blend::Alpha),
        // Sprites/Default and UI/Default.
        10753 | 10770 => Shader { tint: "_Color", ..plain(Blend::Alpha) },
        // Unlit/Transparent, its cut-out form, Unlit/Texture and Unlit/Color.
        10750 => solid(plain(Blend::Alpha)),
        10751 => solid(Shader { is_cut_out: true, ..plain(Blend::Opaque) }),
        10752 => solid(plain(Blend::Opaque)),
        10755 => solid(Shader { texture: "", tint: "_Color", ..plain(Blend::Opaque) }),
        45 | 46 | 210 | 211 => {
            let (mode, is_for_particles) = (properties.number("_Mode").whole(0), id >= 210);
            let blend = match mode {
                2 => Blend::Alpha,
                // The lit shaders multiply by alpha themselves.
                3 if id != 211 => Blend::Alpha,
                3 => Blend::Premultiplied,
                4 => Blend::Additive,
                5 => Blend::Subtract,
                6 => Blend::Multiply,
                _ => Blend::Opaque,
            };
            Shader {
                tint: "_Color",
                is_lit: id != 211,
                is_cut_out: mode == 1,
                has_particle_options: is_for_particles,
                has_emission: true,
                ignores_particle_color: !is_for_particles,
                ..plain(blend)
            }
        }
        _ => return None,
    })
}

fn universal<'a>(guid: &str, properties: Properties) -> Option<Shader<'a>> {
    let is_for_particles = guid == URP_PARTICLES_UNLIT || URP_PARTICLES_LIT.contains(&guid);
    if !is_for_particles && guid != URP_UNLIT && !URP_LIT.contains(&guid) {
        return None;
    }
    let blend = match (properties.number("_Surface").whole(0), properties.number("_Blend").whole(0)) {
        (0, _) => Blend::Opaque,
        // With that keyword the shader multiplies by alpha itself.
        (_, 1) if !properties.has_keyword("_ALPHAPREMULTIPLY_ON") => Blend::Premultiplied,
        (_, 2) => Blend::Additive,
        (_, 3) => Blend::Multiply,
        _ => Blend::Alpha,
    };
    Some(Shader {
        blend: Some(blend),
        texture: "_BaseMap",
        tint: "_BaseColor",
        is_lit: guid != URP_PARTICLES_UNLIT && guid != URP_UNLIT,
        is_cut_out: properties.number("_AlphaClip").flag(false),
        has_particle_options: is_for_particles,
        has_emission: guid != URP_UNLIT,
        ignores_particle_color: !is_for_particles,
        ..Shader::default()
    })
}

/// Goes by the usual names, among those that the shader's source has if that is in the project.
fn guess<'a>(reference: Option<Reference>, properties: Properties<'a>, context: &mut Context) -> Shader<'a> {
    let path = reference.and_then(|shader| context.files.find(shader.guid?, "shader").ok());
    let file = path.as_ref().and_then(|path| context.files.read(path).ok()).unwrap_or_default();
    let source = String::from_utf8_lossy(&file);
    let is_graph = path.is_some_and(|path| has_extension(&path, &["shadergraph"]));
    // A graph makes up the names that its author does not give.
    let is_declared = |name: &str| source.is_empty() || is_graph || source.contains(name);
    let is_picture = |name: &str| !["bump", "normal", "unity_"].iter().any(|word| name.to_lowercase().contains(word));
    let names = |list: &str| properties.all(list).map(|(name, _)| name).take(256);
    let textures = ["_BaseMap", "_MainTex", "_BaseColorMap", "_UnlitColorMap"].into_iter().chain(names("m_TexEnvs"));
    let mut textures = textures.filter(|name| properties.has_texture(name) && is_picture(name) && is_declared(name));
    let color = |name: &str| properties.get("m_Colors", name);
    let tints = ["_BaseColor", "_TintColor", "_UnlitColor", "_Color"].into_iter();
    let tint = tints.into_iter().find(|name| color(name).exists() && is_declared(name)).unwrap_or_default();
    let factors = |names: [&str; 2]| names.map(|name| Some(properties.number(name)).filter(|it| it.exists()));
    let saved = [["_BlendSrc", "_BlendDst"], ["_SrcBlend", "_DstBlend"]].into_iter().find_map(|names| {
        let [from, to] = factors(names);
        Some([from?.whole(1), to?.whole(0)]).filter(|_| is_declared(names[0]))
    });
    let factors = if is_graph { graph_factors(&source) } else { written_factors(&source, properties) };
    let subtracts = properties.number("_BlendOp").whole(0) == 2 && is_declared("_BlendOp");
    let blend = factors.or(saved).map(|factors| match factors {
        _ if subtracts || source.contains("BlendOp RevSub") => Blend::Subtract,
        [1, 0] => Blend::Opaque,
        [1, 10] => Blend::Premultiplied,
        [4, 1] | [1, 6] => Blend::Screen,
        [_, 1] => Blend::Additive,
        [2, _] | [0, 3] => Blend::Multiply,
        _ => Blend::Alpha,
    });
    let is_doubled = tint == "_TintColor" && (color(tint).color() == NEUTRAL_TINT || source.contains("2.0f * i.color"));
    Shader {
        blend,
        texture: textures.next().unwrap_or_default(),
        tint,
        doubles: [is_doubled; 2],
        is_lit: blend == Some(Blend::Opaque),
        is_cut_out: properties.has_keyword("_ALPHATEST_ON"),
        is_custom: true,
        ..Shader::default()
    }
}

/// The two factors of the first `Blend` line, by Unity's numbers for them.
fn written_factors(source: &str, properties: Properties) -> Option<[i64; 2]> {
    const NAMES: &str = "Zero One DstColor SrcColor OneMinusDstColor SrcAlpha OneMinusSrcColor DstAlpha \
                         OneMinusDstAlpha SrcAlphaSaturate OneMinusSrcAlpha";
    let factor = |word: &str| match NAMES.split_whitespace().position(|name| name.eq_ignore_ascii_case(word)) {
        Some(number) => Some(number as i64),
        None => Some(properties.number(word)).filter(|field| field.exists()).map(|field| field.whole(0)),
    };
    source.lines().find_map(|line| {
        let code = line.split("//").next()?;
        let words = code.split(|character: char| !character.is_alphanumeric() && character != '_');
        let mut words = words.filter(|word| !word.is_empty()).skip_while(|word| *word != "Blend").skip(1);
        Some([factor(words.next()?)?, factor(words.next()?)?])
    })
}

/// The same, from a Shader Graph's settings.
fn graph_factors(source: &str) -> Option<[i64; 2]> {
    let setting = |name: &str| source.split_once(name)?.1.chars().take(8).find_map(|digit| digit.to_digit(10));
    match (setting("\"m_SurfaceType")?, setting("\"m_AlphaMode")?) {
        (0, _) => Some([1, 0]),
        (_, 1) => Some([1, 10]),
        (_, 2) => Some([5, 1]),
        (_, 3) => Some([2, 0]),
        _ => Some([5, 10]),
    }
}
