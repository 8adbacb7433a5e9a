//! `motefx shaders`

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use motefx_assets::{Signature, WriteError, check_replaceable, protect_inputs, read_file, sign, write_files};
use motefx_shader::{BlendFactor, Content, Language, Shading, Stage, Texels, Texture};
use motefx_sim::{Layer, Program};
use serde_json::{Value as Json, json};

use super::source::Source;
use super::{Failure, print};

const COMMAND: &str = "shaders";

#[derive(clap::Args)]
pub struct Arguments {
    /// The effect file, or preset:NAME
    file: PathBuf,
    /// The shading language
    #[arg(long, value_parser = languages())]
    language: usize,
    /// The folder to write the shaders and their manifest to
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Replace files that this command did not write, or that have changed since
    #[arg(long)]
    force: bool,
}

/// Gives a language's place in their list.
fn languages() -> impl TypedValueParser<Value = usize> {
    let names = || Language::ALL.iter().map(|language| language.name);
    PossibleValuesParser::new(names()).map(move |chosen| names().take_while(|&name| name != chosen).count())
}

pub fn run(Arguments { file, language, output, force }: Arguments) -> Result<(), Failure> {
    let (mut source, language) = (Source::open(&file)?, Language::ALL[language]);
    // A shader must suit the base mesh and the textures that a runtime makes of the same file.
    if source.is_export() {
        source.loader.keep_outlines();
    }
    let program = source.compile()?;
    let stem = motefx_presets::preset_in(&file)
        .map_or_else(|| file.file_stem().unwrap_or_default().to_string_lossy(), Into::into);
    let name_of = |number: usize, ending: &str| format!("{stem}-{number}.{ending}");

    // Layers with the same text share its files.
    let (mut shaders, mut layers) = (Vec::<Vec<String>>::new(), Vec::new());
    for layer in program.layers() {
        let texts: Vec<_> = language.files.iter().map(|&(stage, _)| layer.shader.complete(language, stage)).collect();
        let number = shaders.iter().position(|known| *known == texts).unwrap_or(shaders.len());
        if number == shaders.len() {
            shaders.push(texts);
        }
        let names = [Stage::Vertex, Stage::Fragment].map(|stage| name_of(number, language.file_for(stage).1));
        layers.push(describe_layer(&program, layer, names));
    }
    let manifest_path = output.join(format!("{stem}.{}.json", language.name));
    let manifest = json!({ "version": 1, "language": language.name, "shading": describe_shading(), "layers": layers });
    let paths =
        |number| language.files.iter().map(|(_, ending)| output.join(name_of(number, ending))).collect::<Vec<_>>();
    let numbered = shaders.iter().enumerate().flat_map(|(number, texts)| paths(number).into_iter().zip(texts.clone()));
    let files: Vec<_> = numbered
        .chain([(manifest_path.clone(), motefx_effect::pretty_json(&manifest))])
        .map(|(path, text)| (path, sign(text, COMMAND, &[])))
        .collect();

    let outputs: Vec<_> = files.iter().map(|(path, _)| path.clone()).collect();
    protect_inputs(&outputs, &source.files()).map_err(Failure::input)?;
    for (path, text) in files.iter().filter(|_| !force) {
        check_replaceable(path, text.as_bytes(), COMMAND).map_err(WriteError::Refused)?;
    }
    let failed = |action, path: &Path, error| Failure::input(format!("cannot {action} {}: {error}", path.display()));
    std::fs::create_dir_all(&output).map_err(|error| failed("make the folder", &output, error))?;
    write_files(files.iter().map(|(path, text)| (path.as_path(), text.as_bytes()))).map_err(Failure::input)?;

    // An earlier run may have needed more shaders.
    let later = (shaders.len()..).map(paths).take_while(|paths| paths.iter().any(|path| path.exists())).flatten();
    for path in later.filter(|path| read_file(path).is_ok_and(|old| Signature::read(&old, COMMAND).is_some())) {
        std::fs::remove_file(&path).map_err(|error| failed("remove", &path, error))?;
    }
    print(manifest_path.display())
}

fn describe_shading() -> Json {
    let fields = Shading::PARAMETERS
        .iter()
        .map(|field| json!({ "name": field.name, "offset": 4 * field.offset, "floats": field.floats }));
    json!({ "bytes": size_of::<Shading>(), "fields": fields.collect::<Vec<_>>() })
}

fn describe_layer(program: &Program, layer: &Layer, [vertex, fragment]: [String; 2]) -> Json {
    let (variant, state) = (layer.shader.variant, layer.shader.variant.state());
    let factor = |factor| match factor {
        BlendFactor::Zero => "zero",
        BlendFactor::One => "one",
        BlendFactor::SourceColor => "source_color",
        BlendFactor::OneMinusSourceAlpha => "one_minus_source_alpha",
        BlendFactor::OneMinusSourceColor => "one_minus_source_color",
    };
    json!({
        "emitter": program.emitter_name(layer.emitter),
        "vertex": vertex,
        "fragment": fragment,
        "records": if variant.shape.is_strip() { "strip_points" } else { "particles" },
        "details": variant.details_per_record() > 0,
        "details_per_record": variant.details_per_record(),
        "base_mesh": if layer.shader.base_mesh.is_quad() { "quad" } else { "mesh" },
        "shading_rows": layer.shader.rows,
        "state": {
            "color_blend": state.color_blend.map(factor),
            "alpha_blend": state.alpha_blend.map(factor),
            "subtracts": state.subtracts,
            "tests_depth": state.tests_depth,
            "writes_depth": state.writes_depth,
            "culls_back_faces": state.culls_back_faces,
            "reads_scene_depth": state.reads_scene_depth,
            "reads_scene_color": state.reads_scene_color,
        },
        "textures": layer.shader.textures.iter().map(describe_texture).collect::<Vec<_>>(),
    })
}

fn describe_texture(Texture { slot, texels, nearest, repeats, .. }: &Texture) -> Json {
    match texels {
        Texels::Ramps(ramps) => json!({ "slot": slot, "table": ramps.size(), "nearest": nearest, "repeats": repeats }),
        Texels::Image(image, form) => {
            let content = match form.content {
                Content::Straight => "straight",
                Content::Premultiplied => "premultiplied",
                Content::Data => "data",
            };
            json!({
                "slot": slot, "image": image, "content": content, "grid": form.grid, "frames": form.frames,
                "nearest": nearest, "repeats": repeats,
            })
        }
    }
}
