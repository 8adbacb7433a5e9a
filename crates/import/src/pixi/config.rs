//! Reads any of the three generations of configuration into one description.

use motefx_effect::{Color, Components, Interpolation, IntoComponents, Track, limits};

use super::spawn::{self, Spawn};
use super::textures::TextureSet;
use crate::curves::{self, Band};
use crate::error::Result;
use crate::fields::{Datum, Fields};
use crate::report::{Report, plain};
use crate::span::Span;

/// The keys that a list of behaviours takes the place of.
const OLD_KEYS: [&str; 21] = [
    "alpha",
    "scale",
    "color",
    "speed",
    "minimumScaleMultiplier",
    "minimumSpeedMultiplier",
    "acceleration",
    "maxSpeed",
    "startRotation",
    "noRotation",
    "rotationSpeed",
    "rotationAcceleration",
    "blendMode",
    "spawnType",
    "spawnRect",
    "spawnCircle",
    "spawnPolygon",
    "particleSpacing",
    "angleStart",
    "extraData",
    "orderedArt",
];

/// Pixels, seconds, and degrees clockwise, with +Y down.
pub struct Config<'a> {
    pub alpha: Track,
    pub color: Track,
    pub scale: Band,
    pub speed: Band,
    pub acceleration: Option<Acceleration>,
    /// An expression for the sideways offset.
    pub path: &'a str,
    /// The starting rotation, which is also the heading.
    pub heading: Span,
    pub spin: Span,
    pub spin_acceleration: f32,
    /// The angle that sprites are put back to once their heading is taken.
    pub upright: Option<f32>,
    pub blend: &'a str,
    pub spawn: Spawn,
    pub art: TextureSet<'a>,
    /// The emitter's remapping of life.
    ease: Ease,
}

pub struct Acceleration {
    pub vector: [f32; 2],
    pub top_speed: f32,
    pub turns_sprite: bool,
}

/// Quadratic pieces of equal length, each as its start, control and end.
#[derive(Default)]
struct Ease(Vec<[f32; 3]>);

impl Ease {
    fn read(fields: &Fields) -> Result<Self> {
        let piece = |piece: &Fields| Ok([piece.number("s", 0.0)?, piece.number("cp", 0.0)?, piece.number("e", 0.0)?]);
        fields.records("ease")?.into_iter().map(piece).collect::<Result<_>>().map(Self)
    }

    fn apply(&self, track: Track) -> Track {
        if self.0.is_empty() || curves::constant(&track).is_some() {
            return track;
        }
        curves::traced(|t| {
            let along = t * self.0.len() as f32;
            let index = (along as usize).min(self.0.len() - 1);
            let ([start, control, end], u) = (self.0[index], along - index as f32);
            track.sample(start + u * (2.0 * (1.0 - u) * (control - start) + u * (end - start)))
        })
    }
}

type ReadValue = fn(&Fields, &str) -> Result<Components>;

fn number(fields: &Fields, key: &str) -> Result<Components> {
    Ok(fields.required_number(key)?.into_components())
}

fn color(fields: &Fields, key: &str) -> Result<Components> {
    let color = match fields.get(key) {
        Some(Datum::Text(text)) => {
            let digits = text.trim().trim_start_matches('#').trim_start_matches("0x").trim_start_matches("0X");
            // With eight digits, the first two are an alpha that is never used.
            digits.get(if digits.len() == 8 { 2 } else { 0 }..).and_then(Color::from_hex)
        }
        _ => None,
    };
    let Color([red, green, blue, _]) = color.ok_or_else(|| fields.expected(key, "a colour such as \"#ff8000\""))?;
    Ok(Color([red, green, blue, 255]).into_components())
}

pub fn point(fields: &Fields, key: &str) -> Result<[f32; 2]> {
    fields.record(key)?.map_or(Ok([0.0; 2]), coordinates)
}

pub fn coordinates(fields: &Fields) -> Result<[f32; 2]> {
    Ok([fields.number("x", 0.0)?, fields.number("y", 0.0)?])
}

pub fn min_and_max(fields: &Fields, key: &str) -> Result<Span> {
    fields.record(key)?.map_or(Ok(Span::ZERO), |range| range.span("min", "max"))
}

impl<'a> Config<'a> {
    pub fn read(root: &'a Fields, report: &mut Report) -> Result<Self> {
        let mut config = Self {
            alpha: curves::flat(1.0),
            color: curves::flat(Color::WHITE),
            scale: Band::steady(Span::exactly(1.0)),
            speed: Band::steady(Span::ZERO),
            acceleration: None,
            path: "",
            heading: Span::ZERO,
            spin: Span::ZERO,
            spin_acceleration: 0.0,
            upright: None,
            blend: "",
            spawn: Spawn::Point,
            art: TextureSet::default(),
            ease: Ease::read(root)?,
        };
        if root.has("behaviors") {
            let behaviours = root.records("behaviors")?;
            if behaviours.len() > limits::MODULES {
                return Err(root.error("behaviors", format!("the list is over the limit of {}", limits::MODULES)));
            }
            behaviours.into_iter().try_for_each(|behaviour| config.read_behaviour(behaviour, report))?;
            let old: Vec<_> = OLD_KEYS.into_iter().filter(|key| root.has(key)).collect();
            if !old.is_empty() {
                report.not_needed(format!("old keys, which Pixi also ignores beside behaviors: {}", old.join(", ")));
            }
            root.pass_over(&old);
        } else {
            config.read_old_keys(root)?;
        }
        Ok(config)
    }

    /// A value over life, as a list or as a start and an end.
    fn track(&self, parent: &Fields, key: &str, value: ReadValue, default: impl IntoComponents) -> Result<Track> {
        let Some(fields) = parent.record(key)? else { return Ok(curves::flat(default)) };
        let mut track = if fields.has("list") {
            let points = fields.records("list")?;
            if !(1..=limits::KEYS).contains(&points.len()) {
                return Err(fields.error("list", format!("there must be from 1 to {} keys", limits::KEYS)));
            }
            let point = |point: &Fields| Ok((point.required_number("time")?, value(point, "value")?));
            Track::linear(points.into_iter().map(point).collect::<Result<Vec<_>>>()?)
        } else {
            Track::linear([(0.0, value(fields, "start")?), (1.0, value(fields, "end")?)])
        };
        if fields.flag("isStepped", false)? {
            track = curves::joined_by(track, Interpolation::Step);
        }
        Ok(self.ease.apply(Ease::read(fields)?.apply(track)))
    }

    fn multiplied(&self, parent: &Fields, key: &str, default: f32, least: f32) -> Result<Band> {
        Ok(Band::product(Span::new(least, 1.0), &self.track(parent, key, number, default)?))
    }

    fn read_behaviour(&mut self, behaviour: &'a Fields, report: &mut Report) -> Result<()> {
        let kind = behaviour.text("type")?;
        let Some(fields) = behaviour.record("config")? else {
            match kind {
                "spawnPoint" => {}
                "noRotation" => self.upright = Some(0.0),
                _ => report.left_out(format!("the behaviour \"{}\", which has no config", plain(kind))),
            }
            return Ok(());
        };
        match kind {
            "alpha" => self.alpha = self.track(fields, "alpha", number, 1.0)?,
            "alphaStatic" => self.alpha = curves::flat(number(fields, "alpha")?),
            "color" => self.color = self.track(fields, "color", color, Color::WHITE)?,
            "colorStatic" => self.color = curves::flat(color(fields, "color")?),
            "scale" => self.scale = self.multiplied(fields, "scale", 1.0, fields.number("minMult", 1.0)?)?,
            "scaleStatic" => self.scale = Band::steady(fields.span("min", "max")?),
            "moveSpeed" | "movePath" => {
                self.speed = self.multiplied(fields, "speed", 0.0, fields.number("minMult", 1.0)?)?;
                self.path = fields.text("path")?;
            }
            "moveSpeedStatic" => self.speed = Band::steady(fields.span("min", "max")?),
            "moveAcceleration" => {
                self.speed = Band::steady(fields.span("minStart", "maxStart")?);
                let (vector, top_speed) = (point(fields, "accel")?, fields.number("maxSpeed", 0.0)?);
                let turns_sprite = fields.flag("rotate", false)?;
                self.acceleration = Some(Acceleration { vector, top_speed, turns_sprite });
            }
            "rotationStatic" => self.heading = self.heading.plus(fields.span("min", "max")?),
            "rotation" => {
                self.heading = self.heading.plus(fields.span("minStart", "maxStart")?);
                self.spin = fields.span("minSpeed", "maxSpeed")?;
                self.spin_acceleration = fields.number("accel", 0.0)?;
            }
            "noRotation" => self.upright = Some(fields.number("rotation", 0.0)?),
            "blendMode" => self.blend = fields.text("blendMode")?,
            "spawnPoint" => self.spawn = Spawn::Point,
            "spawnBurst" => self.spawn = spawn::burst(fields, ["spacing", "start"])?,
            "spawnShape" => self.spawn = spawn::shape(fields, report)?,
            "textureSingle" | "textureRandom" | "textureOrdered" | "animatedSingle" | "animatedRandom" => {
                self.art = TextureSet::read(kind, fields, report)?;
            }
            _ => {
                report.left_out(format!("the behaviour \"{}\", which is not one of Pixi's own", plain(kind)));
                return Ok(());
            }
        }
        report.unread(&fields.unread().iter().map(|key| format!("{kind}.{key}")).collect::<Vec<_>>());
        Ok(())
    }

    fn read_old_keys(&mut self, root: &'a Fields) -> Result<()> {
        let least = |key, name| -> Result<f32> {
            let outer = root.number(name, 1.0)?;
            root.record(key)?.map_or(Ok(outer), |inner| inner.number(name, outer))
        };
        self.alpha = self.track(root, "alpha", number, 1.0)?;
        self.color = self.track(root, "color", color, Color::WHITE)?;
        self.scale = self.multiplied(root, "scale", 1.0, least("scale", "minimumScaleMultiplier")?)?;
        self.speed = self.multiplied(root, "speed", 0.0, least("speed", "minimumSpeedMultiplier")?)?;
        self.heading = min_and_max(root, "startRotation")?;
        self.spin = min_and_max(root, "rotationSpeed")?;
        self.spin_acceleration = root.number("rotationAcceleration", 0.0)?;
        self.upright = root.flag("noRotation", false)?.then_some(0.0);
        self.blend = root.text("blendMode")?;
        self.spawn = spawn::old(root)?;
        let (vector, top_speed) = (point(root, "acceleration")?, root.number("maxSpeed", 0.0)?);
        if vector != [0.0; 2] {
            self.speed = Band::steady(self.speed.at(0.0));
            let turns_sprite = self.upright.is_none() && self.spin == Span::ZERO;
            self.acceleration = Some(Acceleration { vector, top_speed, turns_sprite });
        } else if let Some(extra) = root.record("extraData")? {
            self.path = extra.text("path")?;
        }
        Ok(())
    }
}
