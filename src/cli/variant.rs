//! `motefx variant` and `motefx recolor`

use std::path::{Path, PathBuf};

use motefx_assets::{
    Comments, Replace, Variant, WriteError, check_replaceable, folder_of, palette_of, palettes, protect_inputs,
};
use motefx_effect::model::Recolor;
use motefx_effect::{Color, Effect, Profile, suggest};

use super::source::Source;
use super::{Failure, warn};

#[derive(clap::Args)]
pub struct Arguments {
    /// The effect that the variant is to equal. Without one, it has no overrides
    file: Option<PathBuf>,
    /// The effect to start from: a file, or builtin:NAME
    #[arg(long, value_name = "BASE")]
    base: PathBuf,
    #[command(flatten)]
    output: Output,
}

#[derive(clap::Args)]
pub struct RecolorArguments {
    /// The effect file, or preset:NAME
    file: PathBuf,
    /// A palette such as fire, ice, lightning or poison, or colours as '#400000,#ff8000,#ffffc0'
    #[arg(long, value_parser = palette, required_unless_present_any = ["hue", "saturation"])]
    palette: Option<Profile>,
    /// Turn every hue by this many degrees
    #[arg(long, allow_negative_numbers = true, value_parser = |text: &str| number(text, -360.0, 360.0))]
    hue: Option<f32>,
    /// Multiply how vivid each colour is
    #[arg(long, value_parser = |text: &str| number(text, 0.0, 10.0))]
    saturation: Option<f32>,
    /// Write a whole effect, and not a variant of FILE
    #[arg(long)]
    copy: bool,
    #[command(flatten)]
    output: Output,
}

#[derive(clap::Args)]
struct Output {
    /// The file to write
    #[arg(short, long, value_name = "OUT.json")]
    output: PathBuf,
    /// Replace a file that is there already
    #[arg(long)]
    force: bool,
}

fn number(text: &str, low: f32, high: f32) -> Result<f32, String> {
    let number = text.parse().ok().filter(|number| (low..=high).contains(number));
    number.ok_or_else(|| format!("expected a number from {low} to {high}"))
}

fn palette(text: &str) -> Result<Profile, String> {
    let colors: Option<Vec<_>> = text.split(',').take(256).map(Color::from_hex).collect();
    let named = palettes().find(|(name, _)| *name == text).map(|(_, palette)| palette);
    named.or(colors.map(|colors| palette_of(&colors))).ok_or_else(|| suggest(text, palettes().map(|(name, _)| name)))
}

pub fn run(Arguments { file, base, output }: Arguments) -> Result<(), Failure> {
    let source = file.as_deref().map(Source::open).transpose()?;
    output.write(source, Some(&base))
}

pub fn recolor(arguments: RecolorArguments) -> Result<(), Failure> {
    let (mut source, mut recolor) = (Source::open(&arguments.file)?, Recolor::default());
    recolor.palette = arguments.palette.unwrap_or(recolor.palette);
    recolor.hue = arguments.hue.unwrap_or(recolor.hue);
    recolor.saturation = arguments.saturation.unwrap_or(recolor.saturation);
    source.compile()?;
    let recolored = source.loader.recolor(&source.effect, &[], &recolor);
    if recolored.copied_material {
        warn("warning: a shared material was copied into the effect, so that its file stays as it is");
    }
    source.effect = recolored.effect;
    arguments.output.write(Some(source), (!arguments.copy).then_some(&arguments.file))
}

impl Output {
    fn write(&self, source: Option<Source>, base: Option<&Path>) -> Result<(), Failure> {
        let (out, mut inputs) = (&self.output, source.as_ref().map(Source::files).unwrap_or_default());
        let mut loader = motefx_presets::loader(Some(out));
        let variant = base.map(|base| {
            let builtin = motefx_presets::preset_in(base).or(base.to_str().and_then(|it| it.strip_prefix("builtin:")));
            let file = builtin.map_or_else(|| loader.name_of(base), motefx_effect::Asset::builtin);
            Variant::of(loader.base(&file, Some(out)).into())
        });
        if let Some(base) = variant.as_ref().map(Variant::base) {
            base.fault.as_ref().map_or(Ok(()), |fault| Err(Failure::input(fault)))?;
            inputs.extend(base.files.iter().cloned().chain(loader.files(&base.effect)));
        }
        let effect: Effect = match source {
            Some(mut source) => source.loader.rebased(&source.effect, &folder_of(out)),
            None => variant.as_ref().map(|variant| variant.base().effect.clone()).unwrap_or_default(),
        };
        protect_inputs(std::slice::from_ref(out), &inputs).map_err(Failure::input)?;
        if Replace::forced(self.force) == Replace::OwnOutput {
            let text = Comments::default().apply_as(&effect, variant.as_ref(), &folder_of(out)).text;
            check_replaceable(out, text.as_bytes(), "run").map_err(WriteError::from)?;
        }
        Comments::default().save_as(&effect, variant.as_ref(), out).map(drop).map_err(Failure::input)
    }
}
