//! Recolouring: what it reaches, and what it keeps.

use motefx_assets::{ColorMapping, palettes};
use motefx_effect::model::Recolor;
use motefx_effect::param::{Kind, Param};
use motefx_effect::{Color, Components, Effect, IntoComponents, Path};
use serde_json::json;

use crate::support::{Folder, effect, encode};

fn fire() -> Recolor {
    let mut recolor = Recolor::default();
    recolor.palette = palettes().find(|(name, _)| *name == "fire").expect("it is a palette").1;
    recolor
}

fn hex(text: &str) -> Components {
    Color::from_hex(text).expect("it is a colour").into_components()
}

/// CIE L*, which is not the measure that recolouring goes by.
fn lightness(color: Components) -> f32 {
    let linear = |it: f32| if it <= 0.04045 { it / 12.92 } else { ((it + 0.055) / 1.055).powf(2.4) };
    116.0 * (0.2126 * linear(color[0]) + 0.7152 * linear(color[1]) + 0.0722 * linear(color[2])).cbrt() - 16.0
}

/// Every colour in the effect that is not a grey, with its place.
fn colors(effect: &Effect) -> Vec<(String, Components)> {
    let mut all = Vec::new();
    effect.clone().walk_with_parts(&Path::default(), &mut |path, info, param| {
        let found: Vec<_> = match param {
            _ if path.to_string().contains("display") => Vec::new(),
            Param::Settings(settings) => settings.0.iter().map(|setting| setting.value).collect(),
            _ if info.kind != Kind::Color => Vec::new(),
            Param::Color(color) => vec![color.into_components()],
            Param::Value(value) => value.channels().map(|channel| channel.sample(0.0)).collect(),
            Param::Profile(profile) => profile.min.keys.iter().map(|key| key.value).collect(),
            _ => Vec::new(),
        };
        all.extend(found.into_iter().filter(|it| it[0] != it[2]).map(|color| (path.to_string(), color)));
    });
    all
}

#[test]
fn ice_becomes_yellow_orange_and_red_at_its_own_lightness_and_greys_stay() {
    let mapping = ColorMapping::new(&fire());
    let ice = ["#cfefff", "#6bc8ff80", "#2060ff", "#001060"].map(hex);
    let new = ice.map(|color| mapping.color(color));
    for (old, new) in ice.iter().zip(new) {
        assert!((lightness(*old) - lightness(new)).abs() < 5.0, "{old:?} {new:?}");
        assert!(new[0] >= new[1] && new[1] >= new[2] && new[3] == old[3], "{new:?}");
    }
    let yellowness = new.map(|color| color[1] / color[0]);
    assert!(yellowness[0] > 0.85 && (0.5..0.8).contains(&yellowness[1]) && yellowness[2] < 0.3, "{yellowness:?}");
    for grey in ["#ffffff", "#80808040", "#000000"].map(hex) {
        assert_eq!(mapping.color(grey), grey);
    }
}

#[test]
fn half_a_turn_twice_comes_back_and_no_saturation_gives_a_grey() {
    let (mut turn, mut drain) = (Recolor::default(), Recolor::default());
    (turn.hue, drain.saturation) = (180.0, 0.0);
    let (turn, orange) = (ColorMapping::new(&turn), hex("#e08030"));
    let blue = turn.color(orange);
    assert!(blue[2] > blue[1] && blue[1] > blue[0], "{blue:?}");
    assert!(turn.color(blue).iter().zip(orange).all(|(back, was)| (back - was).abs() < 0.02));
    let grey = ColorMapping::new(&drain).color(orange);
    assert!(grey[0] == grey[1] && grey[1] == grey[2]);
}

#[test]
fn it_reaches_gradients_lights_parameters_graphs_textures_materials_and_parts_and_changes_no_file() {
    let (folder, blue) = (Folder::new(), "#2080ff");
    let painted = image::RgbaImage::from_fn(8, 8, |x, _| image::Rgba([0, 16 * x as u8, 255, 255]));
    folder.write("blue.png", encode(painted, image::ImageFormat::Png));
    let plain = json!({ "texture": "builtin:dot", "gradient_map": { "gradient": blue } });
    let part = json!({ "version": 1, "parameters": [{ "name": "tint", "type": "color", "default": blue }],
        "emitters": [{ "color": blue, "renderer": plain }] });
    folder.write("part.json", part.to_string());
    let graph = json!({ "nodes": [{ "type": "output", "color": blue }] });
    let whole = json!({ "version": 1, "parameters": [{ "name": "glow", "type": "color", "default": blue }], "emitters": [
        { "renderer": plain, "modules": [{ "type": "color_over_life", "gradient": blue }, { "type": "light", "color": blue }] },
        { "renderer": { "texture": null, "graph": graph } },
        { "renderer": { "texture": "blue.png" } },
        { "renderer": { "file": "part.json" } },
        { "type": "effect", "file": "part.json", "set": { "tint": blue } },
    ] });
    let (mut loader, ice) = (folder.loader(""), Effect::parse(whole.to_string().as_bytes()).unwrap().effect);
    let recolored = loader.recolor(&ice, &[], &fire());
    assert!(recolored.copied_material);
    assert_eq!(recolored.effect.emitters[4].as_part().unwrap().file, ice.emitters[4].as_part().unwrap().file);
    let embedded = loader.embed(&recolored.effect).unwrap();
    let found = colors(&embedded);
    assert!(found.iter().all(|(_, color)| color[0] > color[2]), "{found:?}");
    for place in [
        "parameters[0]",
        "[0].modules[1]",
        "[1].renderer.graph",
        "[2].renderer.gradient_map",
        "[3].renderer",
        "[4].set",
        "[4].file.emitters",
    ] {
        assert!(found.iter().any(|(path, _)| path.contains(place)), "{place}");
    }
    assert!(!embedded.to_json().contains("recolor"));
    assert_eq!(std::fs::read_to_string(folder.path("part.json")).unwrap(), part.to_string());
}

#[test]
fn a_selection_takes_its_members_and_its_own_parameters_alone() {
    let emitter = |parameter: &str| json!({ "color": { "value": "#2080ff", "parameter": parameter }, "renderer": { "texture": null } });
    let mut ice =
        effect(json!([{ "type": "group", "id": 9, "emitters": [emitter("own"), emitter("both")] }, emitter("both")]));
    let named = |name: &str| json!({ "name": name, "type": "color", "default": "#2080ff" });
    let parameters = json!({ "version": 1, "parameters": [named("own"), named("both")] });
    ice.parameters = Effect::parse(parameters.to_string().as_bytes()).unwrap().effect.parameters;
    let recolored = Folder::new().loader("").recolor(&ice, &[9], &fire());
    let is_warm: Vec<_> = colors(&recolored.effect).iter().map(|(_, color)| color[0] > color[2]).collect();
    assert_eq!(is_warm, [true, false, true, true, false]);
    assert_eq!(recolored.shared_parameters, ["both"]);
}
