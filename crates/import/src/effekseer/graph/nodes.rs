//! Each of Effekseer's material nodes as ours. Its arithmetic is on sRGB numbers, so textures are read as data.

use std::collections::HashMap;
use std::f32::consts::TAU;

use motefx_effect::graph::Input;
use motefx_effect::{Asset, limits};

use super::source::Source;
use super::terms::{Builder, Term};
use super::{custom_data, setting};
use crate::effekseer::Importer;
use crate::effekseer::animation::normalised;
use crate::effekseer::life::Life;
use crate::effekseer::read::Field;
use crate::error::Found;
use crate::report::plain;

/// The longest chain of nodes. It also ends a chain that leads back to itself.
const MOST_DEPTH: usize = 100;

pub struct Translator<'a, 'b, 'c> {
    pub source: &'a Source,
    /// The node's shading, with the values that it gives the material's parameters.
    pub shading: Field<'a>,
    pub life: &'a Life,
    pub importer: &'a mut Importer<'b, 'c>,
    pub builder: Builder,
    pub uv: Term,
    pub done: HashMap<u64, Term>,
    pub depth: usize,
}

fn number(value: f32) -> Term {
    Term::constant(&[value])
}

impl Translator<'_, '_, '_> {
    /// What is linked to an input of a node, if anything is.
    pub fn linked(&mut self, node: u64, input: &str) -> Found<Option<Term>> {
        let Some((from, output)) = self.source.link(node, input) else { return Ok(None) };
        if !self.done.contains_key(&from) {
            self.depth += 1;
            if self.depth > MOST_DEPTH || self.done.len().max(self.builder.nodes) > 4 * limits::GRAPH_NODES {
                return Err(format!(
                    "its graph leads back to itself, or is over the limit of {} nodes",
                    limits::GRAPH_NODES
                ));
            }
            let term = self.translate(from)?;
            self.done.insert(from, term);
            self.depth -= 1;
        }
        let term = &self.done[&from];
        Ok(Some(match ["R", "G", "B", "A", "RGB"].iter().position(|name| *name == output) {
            Some(4) => term.picked(0..3),
            Some(channel) => term.picked([channel]),
            None => term.clone(),
        }))
    }

    fn or(&mut self, node: u64, input: &str, otherwise: &[f32]) -> Found<Term> {
        Ok(self.linked(node, input)?.unwrap_or_else(|| Term::constant(otherwise)))
    }

    /// An input that has a property of `width` numbers for when it is not linked.
    fn or_property(&mut self, node: u64, input: &str, property: usize, width: usize) -> Found<Term> {
        self.or(node, input, &self.source.numbers(node, property)[..width])
    }

    fn coordinates(&mut self, node: u64) -> Found<Term> {
        Ok(self.linked(node, "UV")?.map_or_else(|| self.uv.clone(), |uv| uv.resized(2)))
    }

    fn translate(&mut self, node: u64) -> Found<Term> {
        let (source, kind) = (self.source, self.source.kind(node));
        let of =
            |table: &[(&str, &'static str)]| table.iter().find(|(theirs, _)| *theirs == kind).map(|&(_, ours)| ours);
        let plain_inputs = [
            ("CameraPositionWS", "camera"),
            ("VertexNormalWS", "normal"),
            ("PixelNormalWS", "normal"),
            ("WorldPosition", "position"),
        ];
        let unary = [
            ("Abs", "absolute"),
            ("OneMinus", "one_minus"),
            ("Ceil", "ceiling"),
            ("Floor", "floor"),
            ("Frac", "fraction"),
            ("SquareRoot", "square_root"),
            ("Normalize", "normalize"),
        ];
        let binary = [
            ("Add", "add"),
            ("Subtract", "subtract"),
            ("Multiply", "multiply"),
            ("Divide", "divide"),
            ("Fmod", "modulo"),
            ("Max", "maximum"),
            ("Min", "minimum"),
        ];
        if let Some(tag) = of(&plain_inputs) {
            return Ok(self.builder.node(tag, &[], 3));
        }
        if let Some(tag) = of(&unary) {
            let value = self.or(node, "Value", &[0.0])?;
            return Ok(self.builder.each(tag, &[&value]));
        }
        if let Some(tag) = of(&binary) {
            let (a, b) = (self.or_property(node, "Value1", 0, 1)?, self.or_property(node, "Value2", 1, 1)?);
            return Ok(self.builder.each(tag, &[&a, &b]));
        }
        let width = kind.bytes().last().map_or(1, |digit| usize::from(digit.clamp(b'1', b'4') - b'0'));
        let mask = || (0..4).filter(|&channel| source.numbers(node, channel)[0] > 0.0);
        Ok(match kind {
            "Constant1" | "Constant2" | "Constant3" | "Constant4" => Term::constant(&source.numbers(node, 0)[..width]),
            "Parameter1" | "Parameter2" | "Parameter3" | "Parameter4" => {
                let (given, usual) = (
                    setting(self.shading, &format!("Float{width}"), node, source.text(node, 0)),
                    source.numbers(node, 2),
                );
                Term::constant(&if width == 1 { [given.number(usual[0]); 4] } else { given.numbers(usual) }[..width])
            }
            "Time" | "LocalTime" => self.builder.node("time", &[], 1),
            "ParticleTime" => self.builder.node("age", &[], 1),
            "TextureCoordinate" => self.uv.clone(),
            "VertexColor" => {
                let color = self.builder.node("particle_color", &[], 4);
                self.builder.node("to_srgb", &[&color.picked(0..3)], 3).then(color.picked([3]))
            }
            "CustomData1" | "CustomData2" => self.custom_data(width - 1, mask().collect()),
            "ComponentMask" => self.or(node, "Value", &[0.0])?.picked(mask()),
            "AppendVector" => self.or(node, "Value1", &[0.0])?.then(self.or(node, "Value2", &[0.0])?),
            "SampleTexture" => self.sample(node)?,
            _ => self.formula(node, kind)?,
        })
    }

    fn formula(&mut self, node: u64, kind: &str) -> Found<Term> {
        let (tag, terms, width) = match kind {
            "Sine" => ("sine", vec![self.or(node, "Value", &[0.0])?, number(TAU)], 0),
            "Step" => ("step", vec![self.or(node, "Value", &[0.0])?, self.or(node, "Edge", &[0.5])?], 0),
            "Power" => ("power", vec![self.or(node, "Base", &[0.0])?, self.or_property(node, "Exp", 0, 1)?], 0),
            "Clamp" => {
                let limits = [self.or_property(node, "Min", 0, 1)?, self.or_property(node, "Max", 1, 1)?];
                ("clamp", [self.or(node, "Input", &[0.0])?].into_iter().chain(limits).collect(), 0)
            }
            "LinearInterpolate" => {
                let inputs = ["Value1", "Value2", "Alpha"].into_iter().enumerate();
                ("mix", inputs.map(|(index, name)| self.or_property(node, name, index, 1)).collect::<Found<_>>()?, 0)
            }
            "DotProduct" | "CrossProduct" => {
                let (a, b) = (self.or(node, "Value1", &[0.0])?, self.or(node, "Value2", &[0.0])?);
                let (tag, each, width) =
                    if kind == "DotProduct" { ("dot", a.width().max(b.width()), 1) } else { ("cross", 3, 3) };
                (tag, vec![a.resized(each), b.resized(each)], width)
            }
            "Arctangent2" => {
                let (y, x) = (self.or_property(node, "Y", 0, 1)?, self.or_property(node, "X", 1, 1)?);
                (
                    "multiply",
                    vec![self.builder.node("angle", &[&x.resized(1), &y.resized(1)], 1), number(TAU / 360.0)],
                    0,
                )
            }
            "Panner" => {
                let (uv, speed) = (self.coordinates(node)?, self.or_property(node, "Speed", 0, 2)?.resized(2));
                let time = self.linked(node, "Time")?.unwrap_or_else(|| self.builder.node("time", &[], 1));
                ("add", vec![uv, self.builder.each("multiply", &[&speed, &time.resized(1)])], 0)
            }
            "Rotator" => {
                let (uv, center) = (self.coordinates(node)?, self.or(node, "RotationCenter", &[0.0])?.resized(2));
                let turns = self.or(node, "RotationAngle", &[0.0])?.resized(1);
                ("rotate", vec![uv, self.builder.each("multiply", &[&turns, &number(360.0)]), center], 2)
            }
            "PolarCoords" => {
                let (tile, offset) = (self.or_property(node, "Tile", 0, 2)?, self.or_property(node, "Offset", 1, 2)?);
                let (pitch, polar) =
                    (self.or_property(node, "PitchV", 2, 1)?, self.builder.node("polar", &[&self.uv], 2));
                let outward = self.builder.each("power", &[&polar.picked([1]), &pitch.resized(1)]);
                self.importer.job.report.nearly("its material's polar coordinates may begin at another angle");
                return Ok(self.builder.scaled(&polar.picked([0]).then(outward), &tile.resized(2), &offset.resized(2)));
            }
            "Fresnel" => {
                let (power, base) =
                    (self.or_property(node, "Exponent", 0, 1)?, self.or_property(node, "BaseReflectFraction", 1, 1)?);
                let inputs = vec![Input::link(""), Input::link(""), self.builder.input(&power.resized(1))];
                ("mix", vec![base, number(1.0), self.builder.with_inputs("fresnel", inputs, 1)], 0)
            }
            "DepthFade" => {
                let distance = self.or_property(node, "FadeDistance", 0, 1)?.resized(1);
                let inputs = vec![Input::link(""), Input::link(""), self.builder.input(&distance)];
                return Ok(self.builder.with_inputs("depth_fade", inputs, 1));
            }
            _ => {
                self.importer.job.report.shader_code(format!("its material's {} node, which gives 1", plain(kind)));
                return Ok(number(1.0));
            }
        };
        let terms: Vec<&Term> = terms.iter().collect();
        Ok(if width == 0 { self.builder.each(tag, &terms) } else { self.builder.node(tag, &terms, width) })
    }

    fn sample(&mut self, node: u64) -> Found<Term> {
        let source = self.source;
        let (holder, kind) = source.link(node, "Texture").map_or((node, ""), |(from, _)| (from, source.kind(from)));
        let is_parameter = kind == "TextureObjectParameter";
        let given =
            if is_parameter { setting(self.shading, "Texture", holder, source.text(holder, 0)).text() } else { "" };
        let path = match (given, source.text(holder, if is_parameter { 2 } else { 0 })) {
            ("", "") => String::new(),
            ("", own) => format!("{}{own}", source.folder),
            (given, _) => given.to_owned(),
        };
        let image = self.importer.texture(&path).0;
        if image == Asset::None {
            return Ok(Term::constant(&[1.0; 4]));
        }
        let (uv, clamps) = (self.coordinates(node)?, Input::Flag(source.numbers(node, 1)[0] == 1.0));
        let inputs = vec![self.builder.input(&uv), Input::Image(image), Input::Flag(true), clamps.clone(), clamps];
        Ok(self.builder.with_inputs("texture", inputs, 4))
    }

    /// Each channel is a number, or a curve that the graph reads by age.
    fn custom_data(&mut self, which: usize, channels: Vec<usize>) -> Term {
        let (data, mut whole) =
            (custom_data(self.shading, which, self.source.custom_data(which), self.life), Term(Vec::new()));
        for channel in channels {
            let band = data[channel].band(self.life);
            let (mut profile, mut term) = (band.clone().profile(), number(band.at(0.0).low));
            if band.changes() || band.varies() {
                let both = motefx_effect::Track::new(profile.tracks_mut().flat_map(|track| track.keys.clone()));
                let (_, range) = normalised(&crate::curves::joined_by(both, motefx_effect::Interpolation::Linear));
                let scale = (2.0 * range.reach()).max(1e-6);
                profile
                    .tracks_mut()
                    .for_each(|track| *track = crate::curves::rescaled(track, 1.0 / scale, -range.low / scale));
                let curve = self.builder.with_inputs("curve", vec![Input::link(""), Input::Ramp(profile)], 1);
                term = self.builder.scaled(&curve, &number(scale), &number(range.low));
            }
            whole = whole.then(term);
        }
        whole.resized(whole.width().max(1))
    }
}
