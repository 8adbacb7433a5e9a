//! The command line.

mod bake;
mod bench;
mod budget;
mod check;
mod export;
mod import;
mod info;
mod options;
mod pack;
mod picture;
mod presets;
mod project;
mod render;
mod report;
mod shaders;
mod sim;
mod source;
mod texture;
mod variant;

use std::path::PathBuf;
use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use motefx_effect::{docs, suggest};

pub use report::{Failure, describe, print, warn};

/// A particle-effect editor. With no command, it opens the editor.
#[derive(Parser)]
#[command(name = "motefx", version, args_conflicts_with_subcommands = true)]
struct Arguments {
    /// The effect to open in the editor, or preset:NAME, or a project's folder
    file: Option<PathBuf>,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// Validate effect files, images and meshes included, and check them against a budget
    Check(check::Arguments),
    /// Simulate to a moment, and print what is alive as JSON
    Sim(sim::Arguments),
    /// Draw one frame, or a contact sheet, to a PNG
    Render(render::Arguments),
    /// Write one self-contained file for a game
    Export(export::Arguments),
    /// Export several effects to a folder, with each image and mesh stored once for all
    Pack(pack::Arguments),
    /// Draw a sprite sheet, a PNG sequence, a GIF, an APNG or a video
    Bake(bake::Arguments),
    /// Draw a material's graph, or one of its nodes, as a tiling texture or a looping flipbook
    Texture(texture::Arguments),
    /// Check, pack or bake what has changed in a folder of effects, or move one of its files
    Project(project::Arguments),
    /// Write a variant: another effect, its base, with only what differs from that
    Variant(variant::Arguments),
    /// Write an effect in other colours, by a palette or by hue, as a variant of it
    Recolor(variant::RecolorArguments),
    /// Convert another tool's effect or a folder of them, and report what was approximated
    Import(import::Arguments),
    /// Write the shaders that an engine needs to draw an effect
    Shaders(shaders::Arguments),
    /// Measure the simulator, from spawning to draw data, and print JSON
    Bench(bench::Arguments),
    /// List the presets, which any command takes as preset:NAME
    Presets,
    /// Print the JSON Schema of the effect file
    Schema,
    /// Print the graphics adapter and backend in use
    Info,
    /// Print the reference page of the effect file
    #[command(hide = true)]
    Reference,
}

/// Does what the program's arguments ask.
pub fn run() -> ExitCode {
    let arguments = Arguments::parse();
    // The editor has a logger of its own, which also writes a file.
    if arguments.command.is_some() {
        env_logger::init_from_env(env_logger::Env::new().default_filter_or("off"));
    }
    let outcome = match arguments.command {
        None => edit(arguments.file),
        Some(Command::Check(arguments)) => check::run(arguments),
        Some(Command::Sim(arguments)) => sim::run(arguments),
        Some(Command::Export(arguments)) => export::run(arguments),
        Some(Command::Pack(arguments)) => pack::run(arguments),
        Some(Command::Bench(arguments)) => bench::run(arguments),
        Some(Command::Render(arguments)) => render::run(arguments),
        Some(Command::Bake(arguments)) => bake::run(arguments),
        Some(Command::Texture(arguments)) => texture::run(arguments),
        Some(Command::Project(arguments)) => project::run(arguments),
        Some(Command::Variant(arguments)) => variant::run(arguments),
        Some(Command::Recolor(arguments)) => variant::recolor(arguments),
        Some(Command::Import(arguments)) => import::run(arguments),
        Some(Command::Shaders(arguments)) => shaders::run(arguments),
        Some(Command::Info) => info::run(),
        Some(Command::Presets) => presets::run(),
        Some(Command::Schema) => print(docs::schema().trim_end()),
        Some(Command::Reference) => print(docs::reference().trim_end()),
    };
    outcome.map_or_else(|failure| failure.report(), |()| ExitCode::SUCCESS)
}

fn edit(file: Option<PathBuf>) -> Result<(), Failure> {
    let missing = file.as_deref().filter(|file| !file.exists()).and_then(|file| file.to_str());
    if let Some(word) = missing.filter(|word| word.chars().all(|letter| letter.is_alphabetic() || letter == '-')) {
        let program = Arguments::command();
        let commands = program.get_subcommands().filter(|command| !command.is_hide_set());
        let advice = suggest(word, commands.map(clap::Command::get_name));
        return Err(Failure::usage(format!("{word:?} is neither a file nor a command; {advice}")));
    }
    motefx_editor::run(file).map_err(Failure::input)
}
