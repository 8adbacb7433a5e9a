//! Saving with comments never changes the effect, and loses none of them, whatever was edited.

#![no_main]

use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};
use motefx_assets::Comments;
use motefx_effect::{Effect, decode_text};

/// The words of each comment.
fn comments_in(text: &str) -> Vec<String> {
    let mut scanner = Scanner::new(text, &ScannerOptions::default());
    let comments = std::iter::from_fn(|| scanner.scan().expect("it has parsed")).filter_map(|token| match token {
        Token::CommentLine(words) | Token::CommentBlock(words) => Some(words.split_whitespace().collect()),
        _ => None,
    });
    comments.collect()
}

libfuzzer_sys::fuzz_target!(|file: &[u8]| {
    let Ok(mut effect) = Effect::parse(file).map(|parsed| parsed.effect) else { return };
    let (comments, typed) = (Comments::read(file, ".".as_ref()), comments_in(&decode_text(file).expect("it is text")));
    let edits: [fn(&mut Effect); 6] = [
        |_| {},
        |effect| effect.emitters.reverse(),
        |effect| {
            let ids: Vec<_> = effect.all_emitters().step_by(2).map(|emitter| emitter.id).collect();
            motefx_assets::group(effect, &ids).ok();
        },
        |effect| {
            let first = effect.emitters.first().map_or(0, |item| item.id());
            motefx_assets::ungroup(effect, first).ok();
        },
        |effect| effect.all_emitters_mut().for_each(|emitter| drop(emitter.modules.pop())),
        |effect| *effect = Effect::default(),
    ];
    for edit in edits {
        edit(&mut effect);
        let text = comments.apply(&effect, ".".as_ref()).text;
        let plain = Effect::parse(effect.to_json().as_bytes()).expect("the plain text opens").effect;
        motefx_fuzz::assert_opens_as(&text, &plain);
        let mut saved = comments_in(&text);
        for comment in &typed {
            saved.swap_remove(saved.iter().position(|known| known == comment).expect("the comment is kept"));
        }
    }
});
