//! A campfire, a wisp that follows its entity, and an explosion each time that Space is pressed. From the top of the
//! repository:
//!
//! ```sh
//! motefx pack preset:campfire preset:wisp preset:explosion -o integrations/bevy/assets
//! cd integrations/bevy
//! cargo run --example campfire
//! ```

use bevy::camera::Hdr;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::prelude::*;
use bevy_motefx::{Effect, EffectFinished, EffectPlayer, MoteFxPlugin, PlayEffect};

#[derive(Resource)]
struct Explosion(Handle<Effect>);

#[derive(Component)]
struct Orbits;

fn main() -> AppExit {
    App::new()
        .add_plugins((DefaultPlugins, MoteFxPlugin::default()))
        .insert_resource(ClearColor(Color::srgb(0.03, 0.04, 0.07)))
        .add_systems(Startup, (add_scenery, add_effects))
        .add_systems(Update, (orbit, explode))
        .run()
}

fn add_effects(mut commands: Commands, assets: Res<AssetServer>) {
    commands.spawn(EffectPlayer::new(assets.load("campfire.json")));
    commands.spawn((EffectPlayer::new(assets.load("wisp.json")), Orbits));
    commands.insert_resource(Explosion(assets.load("explosion.json")));
}

fn orbit(mut place: Single<&mut Transform, With<Orbits>>, time: Res<Time>) {
    place.translation = Quat::from_rotation_y(0.5 * time.elapsed_secs()) * vec3(1.5, 0.0, 0.0);
}

fn explode(mut commands: Commands, keys: Res<ButtonInput<KeyCode>>, explosion: Res<Explosion>) {
    if keys.just_pressed(KeyCode::Space) {
        commands
            .play_effect(explosion.0.clone(), Transform::from_xyz(3.0, 1.5, -4.0))
            .observe(|_: On<EffectFinished>| info!("The smoke has cleared."));
    }
}

fn add_scenery(
    mut commands: Commands,
    mut meshes: ResMut<Assets<Mesh>>,
    mut materials: ResMut<Assets<StandardMaterial>>,
) {
    let eye = Transform::from_xyz(0.0, 1.7, 4.8).looking_at(Vec3::Y, Vec3::Y);
    commands.spawn((Camera3d::default(), Hdr, Tonemapping::AcesFitted, eye));
    let moon = Transform::from_xyz(-1.0, 2.0, 1.0).looking_at(Vec3::ZERO, Vec3::Y);
    commands.spawn((DirectionalLight { illuminance: 900.0, color: Color::srgb(0.7, 0.8, 1.0), ..default() }, moon));

    let stone = StandardMaterial { perceptual_roughness: 1.0, ..Color::srgb(0.5, 0.5, 0.5).into() };
    let stone = MeshMaterial3d(materials.add(stone));
    commands.spawn((Mesh3d(meshes.add(Plane3d::new(Vec3::Y, Vec2::splat(30.0)))), stone.clone()));
    commands.spawn((Mesh3d(meshes.add(Cuboid::default())), stone, Transform::from_xyz(-2.2, 0.5, -1.0)));
}
