//! Position, rotation, scale, spawn shapes, forces and dynamic inputs.

use glam::{Quat, Vec3};
use motefx_sim::Instance;

use super::*;

#[track_caller]
fn place(settings: &str, frame: u32) -> [f32; 3] {
    only(&single(settings), frame).position
}

/// Where a child at `offset` from the node is, which shows how the node is turned and scaled.
#[track_caller]
fn carried(settings: &str, offset: [f32; 3], frame: u32) -> Vec<Vec3> {
    let [x, y, z] = offset;
    let child = node(&format!("@X={x} @Y={y} @Z={z}").replace('@', "LocationValues/Fixed/Location/"));
    let import = imported(project(&parent(&format!("DrawingValues/Type=0 {settings}"), &child)));
    drawn(&import, frame).iter().map(|particle| particle.position.into()).collect()
}

#[track_caller]
fn same_places(found: &[Vec3], wanted: &[Vec3]) {
    assert_eq!(found.len(), wanted.len());
    for place in wanted {
        assert!(found.iter().any(|own| own.distance(*place) < 0.02), "no {place} in {found:?}");
    }
}

#[test]
fn a_position_moves_eases_or_follows_a_curve() {
    let moving = "LocationValues/Type=1 @Location/X=1 @Velocity/X=0.1 @Velocity/Z=-0.2 @Acceleration/Y=-0.01";
    near(place(&moving.replace('@', "LocationValues/PVA/"), 20), [3.0, -2.0, -4.0], 0.01);

    let eased = |more: &str, frame| {
        place(
            &format!("LocationValues/Type=2 @Start/X=2 @End/X=10 @End/Y=4 {more}")
                .replace('@', "LocationValues/Easing/"),
            frame,
        )
    };
    near(eased("", 0), [2.0, 0.0, 0.0], 0.01);
    near(eased("", 25), [4.0, 1.0, 0.0], 0.01);
    // Halfway along, a cubic with the end slopes a and b is 1/2 + (a - b)/8.
    let share = 0.5 + (75_f32.to_radians().tan() - 15_f32.to_radians().tan()) / 8.0;
    near(eased("@StartSpeed=30 @EndSpeed=-30", 50), [2.0 + 8.0 * share, 4.0 * share, 0.0], 0.02);
    near(eased("@Type=20", 50), [3.0, 0.5, 0.0], 0.02);
    near(eased("@IsIndividualTypeEnabled=True @TypeX=10 @TypeY=11", 50), [4.0, 3.0, 0.0], 0.02);
    near(eased("@IsMiddleEnabled=True @Middle/X=6 @Middle/Y=2 @Middle/Z=3", 50), [6.0, 2.0, 3.0], 0.03);

    let keyed = |version: &str, more: &str, frame| {
        let keys = "@Key0/Frame=0 @Key0/Value=1 @Key0/InterpolationType=1 @Key1/Frame=20 @Key1/Value=5";
        let settings = format!("CommonValues/Life=200 LocationValues/Type=3 {keys} {more}");
        let settings = settings.replace('@', "LocationValues/LocationFCurve/FCurve/Keys/Y/");
        only(&imported(project_with(version, &node(&settings), "")), frame).position[1]
    };
    near([keyed("1.43", "", 10), keyed("1.53c", "", 10), keyed("1.43", "", 90)], [3.0, 2.0, 5.0], 0.02);
    near([keyed("1.43", "@EndType=1", 45), keyed("1.43", "@EndType=2", 45)], [2.0, 4.0], 0.03);
}

#[test]
fn easings_span_the_written_life_of_a_particle_that_outlives_it() {
    let lasting = "CommonValues/Life=10 CommonValues/RemoveWhenLifeIsExtinct=False LocationValues/Type=2 LocationValues/Easing/End/X=4";
    near([place(lasting, 5)[0], place(lasting, 300)[0]], [2.0, 4.0], 0.02);
}

#[test]
fn angles_turn_about_z_then_x_then_y_in_every_mode() {
    let turned = |x: f32, y: f32, z: f32| {
        let [x, y, z] = [x, y, z].map(f32::to_radians);
        [Quat::from_rotation_y(y) * Quat::from_rotation_x(x) * Quat::from_rotation_z(z) * Vec3::X]
    };
    let with = |mode: u32, branch: &str, settings: &str| {
        let settings = settings.replace('@', &format!("RotationValues/{branch}/"));
        carried(&format!("RotationValues/Type={mode} {settings}"), [1.0, 0.0, 0.0], 50)
    };
    same_places(&with(1, "PVA", "@Rotation/X=30 @Velocity/Y=1 @Acceleration/Z=0.032"), &turned(30.0, 50.0, 40.0));
    same_places(&with(2, "Easing", "@Start/X=20 @End/X=40 @End/Y=100 @End/Z=80"), &turned(30.0, 50.0, 40.0));
    same_places(&with(3, "AxisPVA", "@Rotation=10 @Velocity=1"), &turned(0.0, 60.0, 0.0));
    same_places(&with(4, "AxisEasing", "@Axis/Y=0 @Axis/Z=2 @Easing/End=90"), &turned(0.0, 0.0, 45.0));
    let keys =
        "@Key0/Frame=0 @Key0/InterpolationType=1 @Key1/Frame=100 @Key1/Value=-70".replace('@', "@FCurve/Keys/Z/");
    same_places(&with(5, "RotationFCurve", &keys), &turned(0.0, 0.0, -35.0));
}

#[test]
fn scale_acts_along_each_axis_in_every_mode() {
    let with = |mode: u32, branch: &str, settings: &str| {
        let settings = settings.replace('@', &format!("ScalingValues/{branch}/"));
        carried(&format!("ScalingValues/Type={mode} {settings}"), [1.0; 3], 50)
    };
    same_places(&with(0, "Fixed", "@Scale/X=2 @Scale/Z=3"), &[Vec3::new(2.0, 1.0, 3.0)]);
    same_places(&with(1, "PVA", "@Velocity/X=0.1 @Acceleration/Y=0.002"), &[Vec3::new(6.0, 3.5, 1.0)]);
    same_places(&with(2, "Easing", "@Start/X=0 @End/Y=5"), &[Vec3::new(0.5, 3.0, 1.0)]);
    same_places(&with(3, "SinglePVA", "@Scale=2 @Velocity=0.02"), &[Vec3::splat(3.0)]);
    same_places(&with(4, "SingleEasing", "@End=4"), &[Vec3::splat(2.5)]);
    let keys = "@Key0/Value=2 @Key0/InterpolationType=1 @Key1/Frame=100 @Key1/Value=6";
    same_places(&with(5, "FCurve", &keys.replace('@', "@FCurve/Keys/Z/")), &[Vec3::new(1.0, 1.0, 4.0)]);
    same_places(&with(6, "SingleFCurve", &keys.replace('@', "@FCurve/Keys/S/")), &[Vec3::splat(4.0)]);
}

#[test]
fn a_circle_has_its_places_and_turns_particles_with_them() {
    let offset = Vec3::new(0.1, 0.2, 0.3);
    for (axis, first) in [(0, Vec3::Z), (1, Vec3::X), (2, Vec3::Y)] {
        // A turn about X that changes cannot be rewritten, so it needs a carrier.
        for (turning, own) in
            [("", Quat::IDENTITY), ("RotationValues/PVA/Velocity/X=9", Quat::from_rotation_x(90_f32.to_radians()))]
        {
            let settings = format!(
                "CommonValues/MaxGeneration/Value=3 CommonValues/GenerationTimeOffset=-5 GenerationLocationValues/Type=3 \
                 GenerationLocationValues/EffectsRotation=True @Type=1 @Division=3 @Radius=2 @AngleStart=10 @AngleEnd=100 \
                 @AxisDirection={axis} LocationValues/Fixed/Location/X=1 RotationValues/Type=1 {turning}"
            );
            let wanted = [10.0_f32, 40.0, 70.0].map(|angle| {
                Quat::from_axis_angle(Vec3::AXES[axis], angle.to_radians()) * (first * 2.0 + Vec3::X + own * offset)
            });
            same_places(
                &carried(&settings.replace('@', "GenerationLocationValues/Circle/"), offset.into(), 10),
                &wanted,
            );
        }
    }
}

#[test]
fn a_sphere_turns_up_about_x_and_then_about_y() {
    let on_sphere = |settings: &str| {
        let settings = settings.replace('@', "GenerationLocationValues/Sphere/");
        let sphere = "GenerationLocationValues/Type=1 GenerationLocationValues/EffectsRotation=True";
        carried(&format!("{sphere} GenerationLocationValues/Sphere/Radius=2 {settings}"), [0.0, 0.0, 1.0], 5)
    };
    let at = |x: f32, y: f32| {
        [Quat::from_rotation_y(y.to_radians()) * Quat::from_rotation_x(x.to_radians()) * Vec3::new(0.0, 2.0, 1.0)]
    };
    same_places(&on_sphere("@RotationX=60 @RotationY=30"), &at(60.0, 30.0));
    same_places(&on_sphere("@RotationX=60~60.1 @RotationY=30~30.1"), &at(60.0, 30.0));
    same_places(&on_sphere("@RotationX=250~250.1 @RotationY=30~30.1"), &at(250.0, 30.0));
    same_places(&on_sphere("@RotationX=-0.05~0.05 @RotationY=30~30.1"), &at(0.0, 30.0));
}

#[test]
fn a_line_and_a_box_are_filled_as_written() {
    let line =
        "CommonValues/MaxGeneration/Value=3 GenerationLocationValues/Type=4 @Type=1 @Division=3 @PositionStart/X=1 \
                @PositionEnd/X=1 @PositionEnd/Y=4 @PositionEnd/Z=2"
            .replace('@', "GenerationLocationValues/Line/");
    let wanted = [0.0, 1.0, 2.0].map(|step| Vec3::new(1.0, 2.0 * step, step));
    same_places(&carried(&line, [0.0; 3], 5), &wanted);
    let along = Vec3::new(0.0, 2.0, 1.0).normalize();
    same_places(
        &carried(&format!("{line} GenerationLocationValues/EffectsRotation=True"), [1.0, 0.0, 0.0], 5),
        &wanted.map(|place| place + along),
    );

    let import = single(
        "CommonValues/MaxGeneration/Value=500 CommonValues/GenerationTime=0.001 GenerationLocationValues/Point/Location/Z=2~5",
    );
    near(range_of(&import, 0.1, |particle| particle.position[2]), [2.0, 5.0], 0.05);
}

#[test]
fn force_fields_act_in_their_own_units() {
    let with = |settings: &str| {
        let start = "LocationValues/Type=1 LocationValues/PVA/Location/X=2";
        place(&format!("{start} {settings}").replace('@', "LocationAbsValues/LocalForceField2/"), 30)
    };
    near(with("@Type=8 @Gravity/Gravity/Y=-0.01"), [2.0, -4.5, 0.0], 0.02);
    near(with("LocationAbsValues/Type=1 LocationAbsValues/Gravity/Gravity/Y=-0.01"), [2.0, -4.5, 0.0], 0.02);
    near(with("@Type=3 @Power=0.6 @Rotation/X=90"), [2.0, 0.0, 4.5], 0.02);
    near(with("@Type=2 @Power=0.6"), [6.5, 0.0, 0.0], 0.05);
    near(with("@Type=4 @Power=0.4"), [2.0 * 1_f32.cos(), 0.0, -2.0 * 1_f32.sin()], 0.02);
    near(with("@Type=7 @Power=2 LocationValues/PVA/Velocity/Y=0.1"), [2.0, 3.0 * (1.0 - (-1_f32).exp()), 0.0], 0.02);
    near(with("@Type=9 @Power=0.002"), [1.1, 0.0, 0.0], 0.05);
    let ground =
        "CollisionsValues/IsGroundCollisionEnabled=True CollisionsValues/Height=-1 CollisionsValues/Bounce=0.5";
    near(with(&format!("{ground} LocationValues/PVA/Velocity/Y=-0.1")), [2.0, 0.0, 0.0], 0.02);

    let killed = single(
        "LocationValues/Type=1 LocationValues/PVA/Velocity/Y=0.1 KillRulesValues/Type=2 KillRulesValues/PlaneOffset=2",
    );
    assert_eq!([18, 22].map(|frame| drawn(&killed, frame).len()), [1, 0]);
}

#[test]
fn an_equation_that_multiplies_by_an_input_becomes_a_parameter() {
    let with = |code: &str| {
        let inputs = "<Inputs><DynamicInput/><DynamicInput><Input>2</Input></DynamicInput></Inputs>";
        let dynamic = format!(
            "<Dynamic>{inputs}<Equations><DynamicEquation><Code>{code}</Code></DynamicEquation></Equations></Dynamic>"
        );
        let settings = "LocationValues/Fixed/Location/X=3 LocationValues/Fixed/Location/DynamicEquation=0";
        imported(project_with("1.62", &node(settings), &dynamic))
    };
    let import = with("@O.x = @P.x * @In1\n@O.y = -@In1 / 2");
    near(only(&import, 1).position, [6.0, -1.0, 0.0], 1e-3);
    let mut instance = Instance::new(&compile(&import.effect)).expect("it plays");
    instance.set_parameter("input1", &[4.0]).expect("it has that parameter");
    instance.advance(0.1);
    near(instance.particles()[0].position, [12.0, -2.0, 0.0], 1e-3);

    let import = with("@O.x = @P.x + @In1");
    near(only(&import, 1).position, [5.0, 0.0, 0.0], 1e-3);
    reports(&import, "keeps its saved result");
}
