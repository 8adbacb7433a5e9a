//! Any steps can be read, and a journal that is damaged in any way either restores every file or changes none.
//!
//! Steps can name any path, so those that the fuzzer makes up are only read, and never carried out.

#![no_main]

use std::fs;

use motefx_assets::{Change, records_folder};

libfuzzer_sys::fuzz_target!(|input: &[u8]| {
    let folder = tempfile::tempdir().expect("there is a temporary folder");
    let (root, records) = (folder.path(), records_folder(folder.path()));
    let (old, new) = (root.join("old"), root.join("out/new"));
    fs::write(&old, "before").expect("there is room");
    let mut change = Change::begin(root, "pack").expect("it begins");
    change.write(&old, b"after").and_then(|()| change.write(&new, b"new")).expect("they are kept");
    change.commit().expect("it is made");
    let journal = records.join("last.journal");
    let mut damaged = fs::read(&journal).expect("it is there");

    let mut made_up = [input, &0_u64.to_le_bytes()].concat();
    made_up.extend(crc32fast::hash(&made_up).to_le_bytes());
    fs::write(&journal, made_up).expect("there is room");
    Change::last(root).ok();

    // Each four bytes are one fault. The checksum is left alone, so that the fuzzer cannot learn to mend it.
    let sum = damaged.split_off(damaged.len() - 4);
    for &[kind, low, high, byte] in input.as_chunks().0 {
        let at = usize::from(u16::from_le_bytes([low, high])) % (damaged.len() + 1);
        match (kind % 3, damaged.get_mut(at)) {
            (0, Some(own)) => *own ^= byte,
            (1, _) => damaged.truncate(at),
            _ => damaged.insert(at, byte),
        }
    }
    fs::write(&journal, [damaged, sum].concat()).expect("there is room");
    let is_undone = if input.len() % 2 == 0 {
        Change::undo(root).is_ok()
    } else {
        fs::rename(&journal, records.join("unfinished.journal")).expect("it is there");
        Change::recover(root).is_ok()
    };
    let now = [old, new].map(|path| fs::read_to_string(path).ok());
    let expected = if is_undone { [Some("before"), None] } else { [Some("after"), Some("new")] };
    assert_eq!(now.each_ref().map(Option::as_deref), expected);
});
