//! The modules that add to a particle's rotation or tilt.

use motefx_effect::Profile;
use motefx_effect::model::TurnAxis;

use super::appearance::Speeds;
use super::prelude::*;

/// What an angle is multiplied by.
#[derive(Clone, Copy, Debug)]
pub enum Progress {
    /// The curve.
    Curve(Duration),
    /// The integral of the curve over the time spent turning. The compiled curve is that over a life of one second.
    Integral,
    /// The integral of the curve read by speed. Steps keep it in this column, and their latest reading in the next.
    BySpeed(Speeds, usize),
}

/// Adds `start + (angle - start) * progress + acceleration * time² / 2` to an angle.
#[derive(Clone, Debug)]
pub struct Turning {
    /// The axis of the tilt that it adds to. Without one it adds to the rotation.
    pub tilt: Option<usize>,
    pub progress: Progress,
    pub angle: Field,
    pub start: Option<Field>,
    pub acceleration: Option<Field>,
    pub curve: Curve,
    pub lines: Option<Lines>,
}

impl Turning {
    fn new(about: TurnAxis, progress: Progress, angle: Field, profile: &Profile, fields: &mut Fields<'_>) -> Self {
        let tilt = [TurnAxis::X, TurnAxis::Y, TurnAxis::Z].iter().position(|&axis| axis == about);
        let (curve, lines) = (Curve::new(profile, fields.stream("curve", 2)), Lines::new(profile));
        Self { tilt, progress, angle, start: None, acceleration: None, curve, lines }
    }

    pub fn rotation_over_life(module: &model::RotationOverLife, fields: &mut Fields<'_>) -> Self {
        let angle = fields.stream("angle", 1).number(&module.angle, SIGNED);
        let start = fields.stream("start", 3).unless_zero(&module.start, SIGNED);
        let progress = Progress::Curve(Duration::new(module.duration));
        Self { start, ..Self::new(module.about, progress, angle, &module.curve, fields) }
    }

    pub fn spin_over_life(module: &model::SpinOverLife, fields: &mut Fields<'_>) -> Self {
        let spin = fields.stream("spin", 1).number(&module.spin, SIGNED);
        let acceleration = fields.stream("acceleration", 3).unless_zero(&module.acceleration, SIGNED);
        let mut integrals = module.curve.clone();
        integrals.tracks_mut().for_each(|track| *track = crate::values::integral(track));
        Self { acceleration, ..Self::new(module.about, Progress::Integral, spin, &integrals, fields) }
    }

    pub fn spin_by_speed(module: &model::SpinBySpeed, columns: &mut Columns, fields: &mut Fields<'_>) -> Self {
        let progress = Progress::BySpeed(Speeds::new(&module.speeds, fields), columns.add(2));
        let spin = fields.stream("spin", 1).number(&module.spin, SIGNED);
        Self::new(module.about, progress, spin, &module.curve, fields)
    }

    pub fn reads_speed(&self) -> bool {
        matches!(self.progress, Progress::BySpeed(..))
    }
}

#[cfg(feature = "gpu")]
impl Turning {
    /// Writes the WGSL function with this signature, which calls `function` for each module.
    pub fn write_all<'a>(
        all: impl Iterator<Item = &'a Self>,
        [signature, function, arguments]: [&str; 3],
        scene: &Scene<'_>,
        out: &mut Writer<'_>,
    ) {
        out.function(signature, all, |own, out| {
            out.call(function, arguments, |name, out| own.write_as(name, scene, out));
        });
    }

    fn write_as(&self, name: &str, scene: &Scene<'_>, out: &mut Writer<'_>) {
        let (per_second, (slow, per_speed), column) = match self.progress {
            Progress::Curve(duration) => (duration.per_second, (0.0, 0.0), 0),
            Progress::Integral => (0.0, (0.0, 0.0), 0),
            Progress::BySpeed(speeds, column) => (0.0, speeds.start_and_slope(scene.slots), column),
        };
        out.once(include_str!("turning.wgsl")).record(name, "Turning", |out| {
            self.curve.write("curve", scene, out);
            self.angle.write("angle", scene, out);
            self.start.write("start", scene, out);
            self.acceleration.write("acceleration", scene, out);
            out.index("axis", self.tilt.unwrap_or(3)).whole("integrates", matches!(self.progress, Progress::Integral));
            out.number("per_second", per_second).number("slow", slow).number("per_speed", per_speed);
            out.index("column", column)
        });
    }
}
