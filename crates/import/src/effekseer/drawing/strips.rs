//! Ribbons and tracks, which join the children of one parent particle.

use std::array::from_fn;

use motefx_effect::model::{Emitter, Material, Ribbon, TintAcross, Twist};
use motefx_effect::{Components, Profile, Track};

use super::color::{self, Tint, WHITE};
use super::tint_corners;
use crate::effekseer::life::Life;
use crate::effekseer::read::Field;

fn strip(values: Field<'_>, own: Field<'_>, material: Material) -> Ribbon {
    let mut ribbon = make!(Ribbon { material });
    ribbon.strip.smoothing = own.at("SplineDivision").number(1.0).clamp(1.0, 32.0) as u32;
    let tiling = values.at("TextureUVType");
    if tiling.at("Type").choice(0, 3) > 0 {
        ribbon.strip.tile_length = tiling.at("TileLength").number(1.0);
        tiling.approximate("its texture repeats evenly by distance along the strip");
    }
    ribbon
}

pub fn ribbon(values: Field<'_>, own: Field<'_>, mut material: Material, life: &Life, emitter: &mut Emitter) -> Ribbon {
    Tint::beside(own, "ColorAll", WHITE, life).apply(emitter);
    let [left, right] = ["Color_Fixed_L", "Color_Fixed_R"].map(|name| color::fixed(own.at(name), WHITE));
    if own.at("Color").choice(0, 2) == 1 {
        tint_corners([right, right, left, left], &mut material);
    }
    let mut ribbon = strip(values, own, material);
    ribbon.twist = if own.at("ViewpointDependent").flag(false) { Twist::ToCamera } else { Twist::Full };
    let [left, right] = [own.at("Position_Fixed_L").number(-0.5), own.at("Position_Fixed_R").number(0.5)];
    if own.at("Position").choice(0, 2) == 1 {
        let width = (right - left).abs();
        (ribbon.strip.width, ribbon.pivot) = (Profile::flat(width), -left.midpoint(right) / width.max(1e-6));
        if let Some(region) = &mut ribbon.material.region {
            region.flip[0] = f32::from(right >= left);
        }
    }
    ribbon
}

pub fn track(values: Field<'_>, own: Field<'_>, material: Material, life: &Life, emitter: &mut Emitter) -> Ribbon {
    let mut ribbon = strip(values, own, material);
    let widths =
        ["Back", "Middle", "For"].map(|place| own.mode_beside(&format!("TrackSize{place}"), &["Fixed"]).1.number(1.0));
    let is_even = widths == [widths[0]; 3];
    ribbon.strip.width = if is_even { Profile::flat(widths[0]) } else { thirds(widths) };

    let tints = ["", "Middle"].map(|place| {
        ["Right", "Center", "Left"].map(|side| {
            let name = format!("Color{side}{place}");
            Tint::read(values.at(&format!("Trail{name}")), own, &name, life)
        })
    });
    // Particles take the colour that changes most plainly, and the rest are shares of it.
    let all = || tints.iter().flatten();
    let brightness = |tint: &&Tint| tint.mean()[3] * tint.mean()[..3].iter().sum::<f32>();
    let leader = all().filter(|tint| tint.constant().is_none()).max_by(|a, b| brightness(a).total_cmp(&brightness(b)));
    let leader = leader.or(Some(&tints[0][0]).filter(|first| all().all(|tint| tint == *first)));
    let whole = leader.map_or(WHITE, Tint::mean);
    if let Some(leader) = leader {
        leader.apply(emitter);
        if all().any(|tint| tint != leader && tint.mean()[3] > 0.0) {
            own.approximate("the colours across its track all change as the brightest does");
        }
    }
    let share = |tint: &Tint| -> Components { from_fn(|at| ((tint.mean()[at] + 1e-4) / (whole[at] + 1e-4)).min(1.0)) };
    if all().any(|tint| Some(tint) != leader) {
        let [ends, middle] = tints.each_ref().map(|row| thirds(row.each_ref().map(share)));
        ribbon.strip.across = Some(make!(TintAcross { ends, middle }));
    }
    ribbon
}

fn thirds<T: motefx_effect::IntoComponents>(values: [T; 3]) -> Profile {
    Track::linear([0.0, 0.5, 1.0].into_iter().zip(values)).into()
}
