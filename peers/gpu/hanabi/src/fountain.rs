//! The effect that is timed.

use bevy::math::{Vec3, Vec4};
use bevy_hanabi::prelude::*;

/// A cone of 30° at 10 to 16 m/s, with gravity, drag, and a colour and a size over lives of 1.5 to 2.5 s.
pub fn fountain(live: u32) -> EffectAsset {
    let writer = ExprWriter::new();
    let between = |low: f32, high: f32| writer.lit(low).uniform(writer.lit(high));
    let (rise, around) = (between(0.866_025_4, 1.0), between(0.0, std::f32::consts::TAU));
    let across = (writer.lit(1.0_f32) - rise.clone() * rise.clone()).sqrt();
    let velocity = (across.clone() * around.clone().cos()).vec3(rise, across * around.sin()) * between(10.0, 16.0);
    let position = writer.attr(Attribute::VELOCITY).normalized() * writer.lit(Vec3::new(0.5, 0.0, 0.5));
    let [velocity, position, age, lifetime] = [
        (Attribute::VELOCITY, velocity),
        (Attribute::POSITION, position),
        (Attribute::AGE, writer.lit(0.0_f32)),
        (Attribute::LIFETIME, between(1.5, 2.5)),
    ]
    .map(|(attribute, value)| SetAttributeModifier::new(attribute, value.expr()));
    let gravity = AccelModifier::new(writer.lit(Vec3::new(0.0, -9.81, 0.0)).expr());
    let drag = LinearDragModifier::new(writer.lit(0.5_f32).expr());

    // The more there are, the fainter each is, so that the pictures stay alike.
    let brightness = (1.5e5 / live as f32).min(1.0);
    let (mut colors, mut sizes) = (Gradient::new(), Gradient::new());
    for (t, color, size) in [
        (0.0, Vec4::new(1.0, 0.9, 0.5, brightness), 0.03),
        (0.3, Vec4::new(1.0, 0.4, 0.1, brightness), 0.05),
        (1.0, Vec4::new(0.1, 0.2, 1.0, 0.3 * brightness), 0.03),
    ] {
        colors.add_key(t, color);
        sizes.add_key(t, Vec3::splat(size));
    }
    EffectAsset::new(live + live / 25, SpawnerSettings::rate((live as f32 / 2.0).into()), writer.finish())
        .with_alpha_mode(AlphaMode::Add)
        .with_simulation_condition(SimulationCondition::Always)
        .init(velocity)
        .init(position)
        .init(age)
        .init(lifetime)
        .update(gravity)
        .update(drag)
        .render(ColorOverLifetimeModifier::new(colors))
        .render(SizeOverLifetimeModifier { gradient: sizes, screen_space_size: false })
        .render(OrientModifier::new(OrientMode::ParallelCameraDepthPlane))
}
