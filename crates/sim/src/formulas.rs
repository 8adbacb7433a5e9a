//! Writes the tables of docs/formulas.md from the modules' declarations, and checks those declarations.

use motefx_effect::Effect;
use motefx_effect::model::{Emitter, Module, ModuleKind, Renderer};
use motefx_effect::param::{Record, walk};

use crate::Program;
use crate::values::fields::DECLARED_STREAMS;

const MODULE_ID: u32 = 77;

/// What the format lets each particle draw for itself, under the name that the table gives it.
struct Row {
    title: String,
    streams: Vec<(u32, &'static str)>,
    random_fields: Vec<&'static str>,
    formula: Option<&'static str>,
}

/// Compiles `emitter`, and gathers the streams of the module with this id, whose fields are those of `record`.
fn row(title: String, emitter: Emitter, id: u32, record: &mut dyn Record) -> Row {
    let mut effect = Effect::default();
    effect.emitters = vec![emitter.into(), Emitter::default().into()];
    (*effect.emitters[0].id_mut(), *effect.emitters[1].id_mut()) = (1, 2);
    DECLARED_STREAMS.take();
    let program = Program::compile(&effect).unwrap_or_else(|error| panic!("{title}: {error}"));
    let own = DECLARED_STREAMS.take().into_iter().filter(|stream| stream.0 == id);
    let mut streams: Vec<_> = own.map(|(_, name, number)| (number, name)).collect();
    streams.sort_unstable();
    streams.dedup();
    let mut random_fields = Vec::new();
    walk(record, &Default::default(), &mut |_, info, _| random_fields.extend(info.random.then_some(info.name)));
    Row { title, streams, random_fields, formula: program.plans[0].movers.first().map(|mover| mover.formula()) }
}

fn rows() -> Vec<Row> {
    let mut rows = vec![row("0, the emitter".into(), Emitter::default(), 0, &mut Emitter::default())];
    for variant in Renderer::VARIANTS.iter().filter(|variant| variant.tag != "mesh") {
        let (mut emitter, mut renderer) = (Emitter::default(), Renderer::from_tag(variant.tag).unwrap());
        emitter.renderer = renderer.clone();
        rows.push(row(format!("2^32 - 1, a `{}`", variant.tag), emitter, u32::MAX, &mut renderer));
    }
    for variant in ModuleKind::VARIANTS {
        let (mut emitter, mut module) = (Emitter::default(), Module::from(ModuleKind::from_tag(variant.tag).unwrap()));
        module.id = MODULE_ID;
        if let ModuleKind::SubEmitter(link) = &mut module.kind {
            link.emitter.0 = Some(2);
        }
        emitter.modules.push(module.clone());
        rows.push(row(format!("`{}`", variant.tag), emitter, MODULE_ID, &mut module));
    }
    rows
}

#[test]
fn every_random_field_has_a_stream_of_its_own() {
    for Row { title, streams, random_fields, .. } in rows() {
        assert!(streams.windows(2).all(|pair| pair[0].0 != pair[1].0), "{title} uses a number twice: {streams:?}");
        // A lifetime draws for a fixed purpose.
        for field in random_fields.into_iter().filter(|&field| field != "lifetime") {
            assert!(streams.iter().any(|stream| stream.1 == field), "{title} declares no stream for {field}");
        }
    }
}

/// Replaces the rows of the table that has this heading.
fn replace_table(page: &str, heading: &str, rows: impl Iterator<Item = (String, String)>) -> String {
    let heading = format!("{heading}\n|---|---|\n");
    let (before, rest) = page.split_once(&heading).unwrap_or_else(|| panic!("no table begins {heading}"));
    let rows: String = rows.map(|(first, second)| format!("| {first} | {} |\n", second.replace('|', "\\|"))).collect();
    format!("{before}{heading}{rows}\n{}", rest.split_once("\n\n").unwrap().1)
}

#[test]
fn the_tables_of_the_formulas_page_are_current() {
    let (path, rows) = (concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/formulas.md"), rows());
    let saved = std::fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    let streams = rows.iter().filter(|row| !row.random_fields.is_empty() || row.title == "`sub_emitter`").map(|row| {
        let list: Vec<_> = row.streams.iter().map(|(number, name)| format!("{number} `{name}`")).collect();
        (row.title.clone(), list.join(", "))
    });
    let formulas = rows.iter().filter_map(|row| Some((row.title.clone(), row.formula?.trim().to_owned())));
    let current = replace_table(
        &replace_table(&saved, "| Module id | Streams |", streams),
        "| Module | What it does |",
        formulas,
    );
    if std::env::var_os("MOTEFX_BLESS").is_some() {
        return std::fs::write(path, current).unwrap();
    }
    assert!(saved == current, "docs/formulas.md is stale; run scripts/generate, and check that no stream changed");
}
