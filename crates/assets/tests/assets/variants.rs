//! Variants: what their overrides mean, and what becomes of those as the base changes or breaks.

use motefx_assets::{Comments, Opened, Packaging, Variant};
use motefx_effect::{Asset, Effect, Severity};
use serde_json::{Value as Json, json};

use crate::support::{Folder, assert_fails, damaged_copies, effect, image, png, textures};

fn ice() -> Json {
    json!([
        { "id": 1, "name": "Core", "size": 1, "color": "#0000ff", "modules": [
            { "type": "gravity", "id": 11 }, { "type": "sub_emitter", "id": 12, "emitter": "Bits" }] },
        { "id": 4, "type": "group", "name": "Hit", "emitters": [
            { "id": 2, "name": "Bits", "emission": { "bursts": [{ "count": 5 }] } }, { "id": 3, "name": "Mist" }] },
    ])
}

fn with_base(emitters: Json) -> Folder {
    let folder = Folder::new();
    folder.write("ice.json", effect(emitters).to_json());
    folder
}

fn variant(base: &str, overrides: Json) -> String {
    json!({ "version": 1, "base": base, "overrides": overrides }).to_string()
}

fn open(folder: &Folder, overrides: Json) -> Opened {
    folder.loader("").open(variant("ice.json", overrides).as_bytes(), None).expect("it opens")
}

fn saved(opened: &Opened) -> Json {
    serde_json::from_str::<Json>(&opened.to_json()).expect("it is JSON")["overrides"].take()
}

fn every_kind() -> Json {
    json!({
        "duration": 2,
        "parameters/+a~1b": { "type": "number", "name": "a/b", "default": 1, "min": 0, "max": 2 },
        "emitters/1/color": "#ff0000",
        "emitters/1/modules/11": null,
        "emitters/1/modules/+13": { "type": "drag", "id": 13, "coefficient": 2 },
        "emitters/2/emission/bursts/0/count": 9,
        "emitters/3": null,
        "emitters/+1001": { "type": "group", "name": "More" },
        "emitters/4/emitters": [1001, 2],
    })
}

#[test]
fn overrides_change_add_remove_and_reorder_and_are_saved_as_they_were_written() {
    let opened = open(&with_base(ice()), every_kind());
    let expected = json!({ "version": 1, "duration": 2, "parameters": [{ "name": "a/b" }], "emitters": [
        { "id": 1, "name": "Core", "size": 1, "color": "#ff0000", "modules": [
            { "type": "sub_emitter", "id": 12, "emitter": "Bits" }, { "type": "drag", "id": 13, "coefficient": 2 }] },
        { "id": 4, "type": "group", "name": "Hit", "emitters": [
            { "id": 1001, "type": "group", "name": "More" },
            { "id": 2, "name": "Bits", "emission": { "bursts": [{ "count": 9 }] } }] },
    ] });
    assert_eq!(opened.effect, Effect::parse(expected.to_string().as_bytes()).unwrap().effect);
    assert_eq!((opened.problems(), saved(&opened)), (vec![], every_kind()));
}

#[test]
fn overrides_follow_their_items_as_the_base_is_renamed_regrouped_and_added_to() {
    let folder = with_base(json!([
        { "id": 9, "name": "New" },
        { "id": 2, "name": "Chips", "size": 3, "emission": { "bursts": [{ "count": 5, "time": 1 }] } },
        { "id": 4, "type": "group", "emitters": [{ "id": 1, "name": "Heart", "size": 7 }] },
    ]));
    let opened = open(&folder, json!({ "emitters/1/color": "#ff0000", "emitters/2/emission/bursts/0/count": 9 }));
    let expected = effect(json!([
        { "id": 9, "name": "New" },
        { "id": 2, "name": "Chips", "size": 3, "emission": { "bursts": [{ "count": 9, "time": 1 }] } },
        { "id": 4, "type": "group", "emitters": [{ "id": 1, "name": "Heart", "size": 7, "color": "#ff0000" }] },
    ]));
    assert_eq!(opened.effect, expected);
}

#[test]
fn names_and_types_are_saved_as_ids() {
    let opened = open(&with_base(ice()), json!({ "emitters/Core/modules/gravity/enabled": false }));
    assert_eq!(saved(&opened), json!({ "emitters/1/modules/11/enabled": false }));
}

#[test]
fn an_override_outlasts_a_base_that_has_the_same_value_for_a_while() {
    let same = open(&with_base(ice()), json!({ "emitters/1/size": 1 }));
    assert_eq!(saved(&same), json!({ "emitters/1/size": 1 }));
    let larger = with_base(json!([{ "id": 1, "size": 5 }])).loader("").base(&Asset::File("ice.json".into()), None);
    let (moved, _) = same.variant.unwrap().on_base(&same.effect, larger.into());
    assert_eq!(moved, effect(json!([{ "id": 1, "size": 1 }])));
}

#[test]
fn an_addition_makes_way_for_a_newcomer_to_the_base_that_has_its_id() {
    let link = json!({ "type": "sub_emitter", "emitter": 2 });
    let overrides = json!({ "emitters/+2": { "name": "Mine" }, "emitters/1/modules/+5": link, "emitters": [2, 1] });
    let opened = open(&with_base(json!([{ "id": 1, "name": "A" }, { "id": 2, "name": "Theirs" }])), overrides);
    let expected = effect(json!([
        { "id": 1001, "name": "Mine" },
        { "id": 1, "name": "A", "modules": [{ "type": "sub_emitter", "id": 5, "emitter": "Mine" }] },
        { "id": 2, "name": "Theirs" },
    ]));
    assert_eq!(opened.effect, expected);
}

#[test]
fn what_cannot_be_applied_is_named_and_kept_while_the_rest_applies() {
    let overrides =
        json!({ "emitters/1/size": 2, "emitters/1/colr": "#fff", "emitters/2/lifetime": -4, "emitters/8/size": 3 });
    let opened = open(&with_base(ice()), overrides.clone());
    assert_eq!(opened.effect.emitter(1).unwrap().size.as_constant().unwrap()[0], 2.0);
    let problems: Vec<_> = opened.problems().iter().map(|it| (it.severity, it.to_string())).collect();
    let expected = [
        (
            Severity::Warning,
            "overrides.emitters/1/colr: the base has no \"colr\" here, so this does nothing; did you mean \"color\"?",
        ),
        (Severity::Error, "overrides.emitters/2/lifetime: -4 is past the limit; it must be from 0 to 3600"),
        (Severity::Warning, "overrides.emitters/8/size: the base has no \"8\" here, so this does nothing"),
    ];
    assert_eq!(problems, expected.map(|(severity, text)| (severity, text.to_owned())));
    assert_eq!(saved(&opened), overrides);
    assert_fails(opened.whole(), "past the limit");
}

#[test]
fn with_a_missing_broken_or_circular_base_the_rest_is_edited_and_nothing_is_lost() {
    let cases = [
        (None, "ice.json: no such file"),
        (Some("{ \"version\": 1,".to_owned()), "ice.json: line 1"),
        (Some(variant("fire.json", json!({}))), "in a circle"),
    ];
    for (base, cause) in cases {
        let (folder, mut overrides) = (Folder::new(), every_kind());
        (overrides["looping"], overrides["emitters"]) = (true.into(), json!([4, 1]));
        base.into_iter().for_each(|base| _ = folder.write("ice.json", base));
        let own = folder.write("fire.json", variant("ice.json", overrides.clone()));
        let mut opened = folder.loader("").open(&std::fs::read(&own).unwrap(), Some(&own)).unwrap();
        assert_fails(opened.clone().whole(), cause);
        *opened.effect.item_mut(1001).unwrap().name_mut() = "Edited".into();
        overrides["emitters/+1001"]["name"] = "Edited".into();
        assert_eq!(saved(&opened), overrides, "{cause}");
    }
}

#[test]
fn reverting_and_pushing_move_only_the_chosen_overrides() {
    let Opened { effect: fire, variant } = open(&with_base(ice()), json!({ "emitters/1/size": 2, "emitters/3": null }));
    let (variant, chosen) = (variant.unwrap(), |key: &str| key == "emitters/1/size");
    let size = |effect: &Effect| effect.emitter(1).unwrap().size.as_constant().unwrap()[0];
    let (reverted, _) = variant.reverted(&fire, &chosen);
    assert_eq!((size(&reverted), reverted.item(3)), (1.0, None));
    let (same, rest) = variant.pushed(&fire, &chosen);
    assert_eq!(same, fire);
    assert_eq!((size(&rest.base().effect), rest.base().effect.item(3).is_some()), (2.0, true));
    assert_eq!(rest.file(&same).keys().collect::<Vec<_>>(), ["emitters/3"]);
}

#[test]
fn a_variant_of_a_variant_in_other_folders_is_a_part_and_its_export_stands_alone() {
    let folder = Folder::new();
    folder.write("a/one.png", png(1));
    folder.write("b/two.png", png(2));
    folder.write("a/ice.json", crate::support::textured(&["one.png", "one.png"]).to_json());
    folder.write("b/fire.json", variant("../a/ice.json", json!({ "emitters/2/renderer/texture": "two.png" })));
    folder.write("big.json", variant("b/fire.json", json!({ "emitters/1/size": 4 })));
    let (mut loader, spell) = (folder.loader(""), effect(json!([{ "type": "effect", "file": "big.json" }])));
    let export = loader.export(&spell, &folder.path("out.json"), Packaging::SingleFile).unwrap();
    let part = export.effect().emitters[0].as_part().and_then(|part| part.effect()).unwrap();
    assert_eq!(textures(part), [image(png(1)), image(png(2))]);
    assert_eq!(loader.files(&spell).len(), 5);
    assert_fails(
        export.write(None, motefx_assets::Replace::Anything).and_then(|()| {
            loader
                .export(&spell, &folder.path("a/ice.json"), Packaging::SingleFile)?
                .write(None, motefx_assets::Replace::Anything)
        }),
        "would overwrite the input",
    );
    assert_fails(Effect::parse(variant("a", json!({})).as_bytes()), "export it first");
}

#[test]
fn embedded_images_and_comments_are_saved_with_the_overrides() {
    let folder = with_base(ice());
    let text = "{ \"version\": 1, \"base\": \"ice.json\", \"overrides\": {\n \"emitters/1/size\": 2 // Bolder.\n } }";
    let Opened { mut effect, variant } = folder.loader("").open(text.as_bytes(), None).unwrap();
    effect.emitter_mut(2).unwrap().renderer.material_mut().unwrap().texture = image(png(7));
    let comments = Comments::read(text.as_bytes(), &folder.path(""));
    let text = comments.save_as(&effect, variant.as_ref(), &folder.path("fire.json")).unwrap().text;
    assert!(
        text.contains("\"emitters/1/size\": 2, // Bolder.") && text.contains("texture\": \"embedded:0\""),
        "{text}"
    );
    assert_eq!(folder.loader("").open(text.as_bytes(), None).unwrap().effect, effect);
}

#[test]
fn any_regrouping_is_saved_exactly() {
    let (folder, mut rng) = (with_base(ice()), fastrand::Rng::with_seed(1));
    let variant = Variant::of(folder.loader("").base(&Asset::File("ice.json".into()), None).into());
    let mut changed = variant.base().effect.clone();
    for _ in 0..60 {
        let ids: Vec<_> = changed.all_items().map(|item| item.id()).collect();
        let [id, other] = [(); 2].map(|()| ids[rng.usize(..ids.len())]);
        match rng.u8(..4) {
            0 => drop(motefx_assets::group(&mut changed, &[id])),
            1 => drop(motefx_assets::ungroup(&mut changed, id)),
            _ => drop(motefx_assets::move_item(&mut changed, id, rng.bool().then_some(other), 0)),
        }
        let text = variant.file(&changed).to_json();
        assert!(folder.loader("").open(text.as_bytes(), None).unwrap().effect == changed, "{text}");
    }
}

#[test]
fn long_chains_and_damaged_files_get_messages() {
    let folder = with_base(ice());
    for step in 0..20 {
        let base = if step == 0 { "ice.json".to_owned() } else { format!("{}.json", step - 1) };
        folder.write(&format!("{step}.json"), variant(&base, json!({})));
    }
    let mut loader = folder.loader("");
    assert!(loader.part(&Asset::File("15.json".into())).is_ok());
    assert_fails(loader.part(&Asset::File("19.json".into())), "deeper than the limit of 16");
    assert_fails(
        loader.open(br#"{ "version": 1, "base": "a", "name": "b" }"#, None),
        "name: unknown key; a variant gives",
    );
    assert_fails(loader.open(br#"{ "version": 2, "base": "a" }"#, None), "version 2 is newer");
    let copies = damaged_copies(variant("ice.json", every_kind()).as_bytes(), 300).collect::<Vec<_>>();
    let opened: Vec<_> = copies.iter().filter_map(|copy| loader.open(copy, None).ok()).collect();
    assert!(opened.len() > 10);
    for opened in opened {
        assert_eq!(loader.open(opened.to_json().as_bytes(), None).unwrap().effect, opened.effect);
    }
}

#[test]
fn removing_an_item_removes_what_the_base_has_attached_it_to() {
    let (folder, backdrop) = (Folder::new(), json!({ "attachments": [{ "item": 2, "bone": "hand" }] }));
    folder.write("ice.json", json!({ "version": 1, "emitters": ice(), "backdrop": backdrop }).to_string());
    let attachments = |overrides| open(&folder, overrides).effect.backdrop.attachments.len();
    assert_eq!([attachments(json!({ "emitters/3": null })), attachments(json!({ "emitters/2": null }))], [1, 0]);
}

#[test]
fn a_plain_list_in_the_place_of_an_empty_list_of_records_is_reported() {
    let folder = Folder::new();
    folder.write("ice.json", json!({ "version": 1, "emitters": [{}] }).to_string());
    for key in ["emitters/1/modules", "emitters/1/emission/bursts", "cues"] {
        let opened = folder.loader("").open(variant("ice.json", json!({ key: [1] })).as_bytes(), None).unwrap();
        let said = Vec::from_iter(opened.problems().iter().map(|problem| problem.message.clone()));
        assert!(said.len() == 1 && said[0].starts_with("the base has no \"1\" here"), "{key}: {said:?}");
    }
}
