//! Effekseer's `.efkproj` and `.efkefc`. Each node becomes an emitter, which its parent's particles start.

mod animation;
mod births;
mod drawing;
mod easing;
mod emitters;
mod events;
mod files;
mod gpu;
mod graph;
mod inheritance;
mod life;
mod model;
mod motion;
mod node;
mod procedural;
mod read;

use std::collections::{BTreeSet, HashMap};
use std::rc::Rc;

use motefx_effect::model::{
    BlendSpace, Camera, Cue, Emission, Emitter, Invisible, NumberParameter, Parameter, ParameterKind, Phase, Point,
    Renderer, Shape, VectorParameter,
};
use motefx_effect::param::{Param, Record, walk};
use motefx_effect::{Asset, Effect, Path, Value};

pub use read::SIGNATURE;

use self::read::{Document, Field, input_name};
use crate::error::{Error, Found, Result};
use crate::job::Job;

/// Effekseer counts time in frames, and plays this many in a second.
const FRAME_RATE: f32 = 60.0;
/// The parameter that holds the place that attracts particles.
const TARGET: &str = "target";
/// The shortest cycle that an endless effect is given, in seconds.
const SHORTEST_LOOP: f32 = 2.0;

struct Importer<'a, 'b> {
    job: &'a mut Job<'b>,
    ids: u32,
    nodes: usize,
    /// The frame by which all that ends has ended, and whether anything does not.
    end: f32,
    loops: bool,
    cues: Vec<Cue>,
    models: HashMap<String, Found<Asset>>,
    vertices: usize,
    materials: HashMap<String, Found<Rc<graph::Source>>>,
}

/// `text` is the file's, if it is XML.
pub fn convert(file: &[u8], text: &str, job: &mut Job<'_>) -> Result<Effect> {
    let document = Document::new(read::read(file, text)?);
    let project = document.project();
    let (ids, nodes, end, loops, cues, models, vertices, materials) = Default::default();
    let mut importer = Importer { job, ids, nodes, end, loops, cues, models, vertices, materials };
    let emitters = importer.children(project.at("Root"), node::Parent::root(), &mut Vec::new())?;
    let mut effect = make!(Effect { emitters, looping: importer.loops, cues: importer.cues });
    if effect.all_emitters().next().is_none() {
        return Err(Error::new("the effect has no node that emits anything; add one in Effekseer"));
    }
    effect.duration = (importer.end * 10.0 / FRAME_RATE).ceil() / 10.0;
    effect.display.blend_space = BlendSpace::Srgb;
    // Effekseer's editor looks from about here, so effects are made to read well from it.
    effect.camera = Some(make!(Camera { yaw: 45.0, pitch: 25.0 }));
    if effect.looping {
        effect.duration = effect.duration.max(SHORTEST_LOOP);
    } else {
        effect.all_emitters_mut().for_each(|emitter| emitter.timing.phase = Phase::Loop);
    }
    job.report.emitter = None;
    if effect.looping && !effect.cues.is_empty() {
        job.report.not_needed("its cues come again in each cycle, where its sounds played once");
    }
    effect.parameters = bound_names(&mut effect).into_iter().map(|name| parameter(name, &document)).collect();
    // The rest of a project is its editor's preview.
    if project.at("Global/RandomSeed").number(-1.0) >= 0.0 {
        job.report.nearly("it draws other random numbers than Effekseer does from its seed");
    }
    Ok(effect)
}

fn bound_names(record: &mut dyn Record) -> BTreeSet<String> {
    let mut names = BTreeSet::new();
    walk(record, &Path::default(), &mut |_, _, param| {
        if let Param::Value(value) = param {
            names.extend(value.parameter.clone());
        }
    });
    names
}

fn parameter(name: String, document: &Document) -> Parameter {
    let saved = document.inputs.iter().enumerate().find(|(input, _)| input_name(*input) == name);
    let kind = match saved {
        Some((_, &default)) => {
            let reach = (2.0 * default.abs()).max(10.0);
            ParameterKind::Number(make!(NumberParameter { default, min: -reach, max: reach }))
        }
        None => {
            let default = document.project().at("Behavior/TargetLocation").numbers([0.0; 3]);
            ParameterKind::Vector(make!(VectorParameter { default }))
        }
    };
    make!(Parameter { name, kind })
}

/// One that makes nothing, and whose particles would be unseen, still and of size 1.
fn plain_emitter() -> Emitter {
    make!(Emitter {
        emission: Emission::default(),
        shape: Shape::Point(Point::default()),
        speed: Value::constant(0.0),
        size: Value::constant(1.0),
        renderer: Renderer::None(Invisible::default()),
    })
}

impl Importer<'_, '_> {
    fn next_id(&mut self) -> u32 {
        self.ids += 1;
        self.ids
    }

    fn lasts_until(&mut self, frame: f32) {
        if frame.is_finite() {
            self.end = self.end.max(frame + 1.0);
        }
    }

    /// Reports what reading a node has approximated, and the settings that nothing read.
    fn report_rest(&mut self, node: Field<'_>, emitter: Option<&mut Emitter>) -> Result<()> {
        let (document, report) = (node.document, &mut self.job.report);
        if let Some(fault) = document.fault.take() {
            return Err(Error::new(format!("in the node \"{}\", {fault}", report.emitter.as_deref().unwrap_or(""))));
        }
        document.approximations.take().into_iter().for_each(|message| report.approximated(message));
        let bound = emitter.map(|emitter| bound_names(emitter)).unwrap_or_default();
        for (input, _) in document.bound_inputs.take().iter().enumerate().filter(|(_, was_read)| **was_read) {
            if !bound.contains(&input_name(input)) {
                report.approximated(format!("it no longer follows dynamic input {input}, and keeps its saved result"));
            }
        }
        let levels = node.at("CommonValues/LodParameter");
        if levels.exists() {
            levels.skip();
            report.not_needed("its levels of detail; it plays at every distance");
        }
        let mut unread = Vec::new();
        node.at("Children").skip();
        node.list_unread("", &mut unread);
        report.unread(&unread);
        Ok(())
    }
}
