//! One particle system: its main module, and the order in which the others are read.

use glam::Vec3;
use motefx_effect::model::{Emitter, Gravity, ModuleKind, Palette, Renderer, Space};
use motefx_effect::{Value, limits};

use super::context::Context;
use super::node::Field;
use super::tree::Source;
use super::values::{self, Colors, band};
use super::{appearance, collision, emission, motion, renderer, shape};
use crate::curves::Band;

/// Settings that only matter to Unity's editor, to scripts or to its own culling.
pub const BOOKKEEPING: &str = "m_ObjectHideFlags m_CorrespondingSourceObject m_Prefab* m_ExtensionPtr";

/// A system on its way to becoming emitters, in its own seconds.
pub struct System<'a> {
    pub source: &'a Source<'a>,
    pub fields: Field<'a>,
    pub emitter: Emitter,
    /// The seconds that it emits for, or its cycle.
    pub length: f32,
    pub is_looping: bool,
    pub is_prewarmed: bool,
    /// How many of its seconds pass in a real one.
    pub time_scale: f32,
    /// Its particles' start values, over its cycle.
    pub lifetime: Band,
    pub speed: Band,
    pub size: Band,
    /// Whether its particles' colours are linear light, and not sRGB.
    pub has_linear_colors: bool,
    /// Other meshes that its particles may have, each with its share of them.
    pub other_meshes: Vec<(Renderer, f32)>,
    /// A ribbon that is drawn as well as the particles.
    pub ribbon: Option<Renderer>,
    /// Whether another system's particles start it.
    pub is_child: bool,
    /// What Unity sorts it by, among the others. The greater is drawn later.
    pub order: [f32; 5],
}

impl<'a> System<'a> {
    pub fn read(source: &'a Source<'a>, context: &mut Context) -> Self {
        let fields = source.system.body.field();
        let initial = fields.get("InitialModule");
        let is_looping = fields.get("looping").flag(true);
        let converts = source.renderer.is_some_and(|renderer| renderer.get("m_ApplyActiveColorSpace").flag(false));
        let mut system = Self {
            source,
            fields,
            emitter: make!(Emitter { name: source.name.clone() }),
            length: fields.get("lengthInSec").number(5.0).max(0.01),
            is_looping,
            is_prewarmed: fields.get("prewarm").flag(false) && is_looping,
            time_scale: fields.get("simulationSpeed").or(fields.get("speed")).number(1.0).max(1e-3),
            lifetime: band(initial.get("startLifetime"), 5.0),
            speed: band(initial.get("startSpeed"), 5.0),
            size: band(initial.get("startSize"), 1.0),
            has_linear_colors: context.is_linear && !converts,
            other_meshes: Vec::new(),
            ribbon: None,
            is_child: false,
            order: [0.0; 5],
        };
        system.read_main(context);
        system.read_start(initial, context);
        emission::read(&mut system, context);
        shape::read(&mut system, context);
        motion::read(&mut system, context);
        appearance::read(&mut system, context);
        collision::read(&mut system, context);
        renderer::read(&mut system, context);
        system
    }

    pub fn add(&mut self, kind: ModuleKind) {
        self.emitter.modules.push(kind.into());
    }

    pub fn mean_life(&self) -> f32 {
        values::mean(&self.lifetime).clamp(0.0, limits::SECONDS)
    }

    pub fn longest_life(&self) -> f32 {
        values::peak(&self.lifetime).min(limits::SECONDS)
    }

    pub fn colors(&self, field: Field) -> Colors {
        Colors::read(field, self.has_linear_colors)
    }

    /// 0 takes the whole hierarchy's scale, 1 its own, and 2 gives the hierarchy's to the shape alone.
    pub fn scaling_mode(&self) -> i64 {
        self.fields.get("scalingMode").whole(2)
    }

    fn read_main(&mut self, context: &mut Context) {
        let fields = self.fields;
        fields.pass_over(BOOKKEEPING);
        fields.pass_over(
            "playOnAwake stopAction cullingMode useUnscaledTime autoRandomSeed randomSeed useRigidbodyForVelocity \
             emitterVelocityMode ringBufferLoopRange moveWithCustomTransform",
        );
        let delay = band(fields.get("startDelay"), 0.0).at(0.0);
        if !self.is_prewarmed {
            self.emitter.timing.delay = delay.low.max(0.0);
            self.emitter.timing.random_delay = (delay.high - delay.low.max(0.0)).max(0.0);
        }
        let is_flag = fields.get("serializedVersion").whole(1) <= 4;
        self.emitter.space = match (fields.get("moveWithTransform").whole(0), is_flag) {
            (0, false) | (1, true) => Space::Local,
            (2, false) => {
                context
                    .job
                    .report
                    .nearly("particles move with the effect, and not with the other object that Unity names");
                Space::Local
            }
            _ => Space::World,
        };
        let scale = match self.scaling_mode() {
            0 => self.source.pose.scale(),
            1 => self.source.pose.own_scale,
            _ => Vec3::ONE,
        };
        self.emitter.transform.scale = Value::constant(scale.to_array());
    }

    fn read_start(&mut self, initial: Field, context: &mut Context) {
        initial.pass_over("enabled gravitySource customEmitterVelocity startSizeY startSizeZ");
        let (length, colors) = (self.length, self.colors(initial.get("startColor")));
        self.emitter.lifetime = values::over_cycle(&self.lifetime, length);
        self.emitter.speed = values::over_cycle(&self.speed, length);
        self.emitter.size = values::over_cycle(&self.size, length);
        if initial.get("size3D").flag(false) {
            let sizes = ["startSize", "startSizeY", "startSizeZ"].map(|key| band(initial.get(key), 1.0));
            let largest = sizes.iter().map(values::peak).fold(1e-6, f32::max);
            self.emitter.size = Value::constant(largest);
            self.emitter.size_axes = values::vector_over_cycle(&sizes.map(|size| size.times(1.0 / largest)), length);
        }
        if colors.is_palette {
            self.add(ModuleKind::Palette(make!(Palette { gradient: colors.profile() })));
        } else {
            self.emitter.color = values::timed(colors.tracks, length);
        }
        let gravity = band(initial.get("gravityModifier"), 0.0);
        if !gravity.is_zero() {
            let acceleration =
                values::vector_over_cycle(&context.gravity.to_array().map(|it| gravity.times(it)), length);
            self.add(ModuleKind::Gravity(make!(Gravity { acceleration })));
        }
    }

    /// Reports the settings that nothing read, so that even those of a future version are not dropped in silence.
    pub fn report_unread(&self, context: &mut Context) {
        let is_module = |key: &str| key.ends_with("Module");
        let is_off = |key: &str| is_module(key) && self.fields.module(key).is_none();
        let mut names: Vec<String> =
            self.fields.unread().collect::<Vec<_>>().into_iter().filter(|key| !is_off(key)).map(String::from).collect();
        for (name, module) in self.fields.entries().filter(|(key, _)| is_module(key) && !is_off(key)) {
            if !names.iter().any(|unknown| unknown == name) {
                names.extend(module.unread().map(|key| format!("{name}.{key}")));
            }
        }
        names.extend(self.source.renderer.iter().flat_map(|renderer| renderer.body.field().unread()).map(String::from));
        context.job.report.unread(&names.iter().map(|name| crate::report::plain(name)).collect::<Vec<_>>());
    }
}
