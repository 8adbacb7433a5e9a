//! Effekseer. The values are worked out by hand from the rules of its runtime, which counts in frames of 1/60 s.

mod files;
mod looks;
mod materials;
mod motion;
mod timing;

use motefx_effect::model::Emitter;
use motefx_import::Import;
use motefx_sim::ParticleState;

use crate::support::*;

pub const SAMPLE: &str = include_str!("../fixtures/comet.efkproj");

#[derive(Default)]
struct Element {
    name: String,
    text: String,
    children: Vec<Element>,
}

impl Element {
    fn xml(&self) -> String {
        format!("<{0}>{1}{2}</{0}>", self.name, self.text, self.children.iter().map(Self::xml).collect::<String>())
    }

    fn child(&mut self, name: &str) -> &mut Self {
        let at = self.children.iter().position(|child| child.name == name).unwrap_or_else(|| {
            self.children.push(Self { name: name.to_owned(), ..Self::default() });
            self.children.len() - 1
        });
        &mut self.children[at]
    }
}

/// XML from settings such as `CommonValues/Life=10~20`, where `~` parts the ends of a range.
fn xml(settings: &str) -> String {
    let mut root = Element::default();
    for (path, value) in settings.split_whitespace().map(|setting| setting.split_once('=').expect("it has a value")) {
        let element = path.split('/').fold(&mut root, Element::child);
        match value.split_once('~') {
            Some((min, max)) => (element.child("Min").text, element.child("Max").text) = (min.into(), max.into()),
            None => element.text = value.into(),
        }
    }
    root.children.iter().map(Element::xml).collect()
}

fn parent(settings: &str, children: &str) -> String {
    format!("<Node>{}<Children>{children}</Children></Node>", xml(settings))
}

fn node(settings: &str) -> String {
    parent(settings, "")
}

fn project_with(version: &str, nodes: &str, rest: &str) -> String {
    let root = format!("<Root><Children>{nodes}</Children></Root>");
    format!("<EffekseerProject>{root}{rest}<ToolVersion>{version}</ToolVersion></EffekseerProject>")
}

fn project(nodes: &str) -> String {
    project_with("1.62", nodes, "")
}

#[track_caller]
fn single(settings: &str) -> Import {
    imported(project(&node(settings)))
}

#[track_caller]
fn named<'a>(import: &'a Import, name: &str) -> &'a Emitter {
    import.effect.all_emitters().find(|emitter| emitter.name == name).expect("an emitter has that name")
}

/// The particles that are drawn on a frame.
fn drawn(import: &Import, frame: u32) -> Vec<ParticleState> {
    let emitters: Vec<_> = import.effect.all_emitters().filter(|emitter| emitter.enabled).collect();
    let mut all = particles(import, f64::from(frame) / 60.0);
    all.retain(|particle| emitters[particle.emitter].renderer.material().is_some());
    all
}

#[track_caller]
fn only(import: &Import, frame: u32) -> ParticleState {
    let mut all = drawn(import, frame);
    assert_eq!(all.len(), 1, "on frame {frame}");
    all.remove(0)
}
