//! WAV and Ogg files, as programs write them.

use std::f32::consts::TAU;

use motefx_sound::{BUILTIN_SOUNDS, MOST_FRAMES, Sound};

/// A quarter of a second at 22,050 Hz: 440 Hz at half scale on the left, and 660 Hz at a quarter on the right.
const TONES: &[u8] = include_bytes!("tones.ogg");

fn chunk(name: &[u8; 4], body: &[u8]) -> Vec<u8> {
    [name, &(body.len() as u32).to_le_bytes(), body, &[0][..body.len() % 2]].concat()
}

fn wav(tag: u16, channels: u16, bits: u16, between: &[u8], data: &[u8]) -> Vec<u8> {
    let frame = channels * bits / 8;
    let rates = [8000, 8000 * u32::from(frame)].map(u32::to_le_bytes).concat();
    let format = [[tag, channels].map(u16::to_le_bytes).concat(), rates, [frame, bits].map(u16::to_le_bytes).concat()];
    chunk(b"RIFF", &[b"WAVE", &chunk(b"fmt ", &format.concat())[..], between, &chunk(b"data", data)].concat())
}

#[test]
fn every_depth_gives_the_same_samples() {
    let floats = [0.5_f32, -0.25].map(f32::to_le_bytes).concat();
    let depths: [(u16, u16, &[u8]); 5] = [
        (1, 8, &[192, 96]),
        (1, 16, &[0, 0x40, 0, 0xe0]),
        (1, 24, &[0, 0, 0x40, 0, 0, 0xe0]),
        (1, 32, &[0, 0, 0, 0x40, 0, 0, 0, 0xe0]),
        (3, 32, &floats),
    ];
    for (tag, bits, data) in depths {
        assert_eq!(Sound::decode(&wav(tag, 2, bits, &[], data)).unwrap().frames(), [[0.5, -0.25]], "{bits} bits");
        let mono = Sound::decode(&wav(tag, 1, bits, &[], data)).unwrap();
        assert_eq!((mono.rate(), mono.frames()), (8000, &[[0.5; 2], [-0.25; 2]][..]), "{bits} bits");
    }
}

#[test]
fn tags_unset_lengths_and_a_cut_end_lose_no_whole_frame() {
    let data = [0, 0x40, 0, 0xe0, 0, 0x20];
    let plain = wav(1, 1, 16, &[], &data);
    let tagged = [wav(1, 1, 16, &chunk(b"bext", b"odd"), &data), chunk(b"LIST", b"INFOtext")].concat();
    let with_length = |length: u32| [&plain[..40], &length.to_le_bytes(), &data].concat();
    for file in [tagged, with_length(u32::MAX), with_length(0)] {
        assert_eq!(Sound::decode(&file).unwrap().frames(), [[0.5; 2], [-0.25; 2], [0.25; 2]]);
    }
    assert_eq!(Sound::decode(&plain[..plain.len() - 1]).unwrap().frames().len(), 2);
}

#[test]
fn vorbis_keeps_its_length_its_sides_and_its_phase() {
    let sound = Sound::decode(TONES).unwrap();
    assert_eq!((sound.rate(), sound.frames().len()), (22_050, 5513));
    for (at, [left, right]) in sound.frames().iter().enumerate().skip(200).take(5000) {
        let turn = TAU * at as f32 / 22_050.0;
        assert!((left - 0.5 * (440.0 * turn).sin()).abs() < 0.03 && (right - 0.25 * (660.0 * turn).sin()).abs() < 0.03);
    }
}

#[test]
fn what_cannot_be_played_is_refused_by_its_cause() {
    let refusals: [(&[u8], &str); 8] = [
        (b"", "empty"),
        (b"ID3\x04", "MP3"),
        (b"OggS\0\x02 OpusHead", "Opus"),
        (b"<html>", "not a WAV or Ogg"),
        (&wav(2, 1, 16, &[], &[0; 4]), "compressed"),
        (&wav(1, 1, 16, &[], &[]), "no sound"),
        (&wav(1, 9, 8, &[], &[0; 9]), "9 channels"),
        (&wav(1, 1, 8, &[], &vec![0; MOST_FRAMES + 1]), "over the limit"),
    ];
    for (file, words) in refusals {
        let message = Sound::decode(file).unwrap_err();
        assert!(message.contains(words), "expected {words:?} in: {message}");
    }
}

#[test]
fn a_damaged_file_gives_a_message_or_finite_samples() {
    let (mut played, mut refused) = (0, 0);
    for file in [&wav(3, 2, 32, &[], &[0x7f; 32])[..], TONES] {
        for at in (0..file.len()).step_by(1 + file.len() / 80) {
            let changed = [0, 0xff].map(|byte| [&file[..at], &[byte], &file[at + 1..]].concat());
            for copy in changed.iter().map(Vec::as_slice).chain([&file[..at]]) {
                let Ok(sound) = Sound::decode(copy).map_err(|_| refused += 1) else { continue };
                assert!(sound.frames().as_flattened().iter().all(|sample| sample.is_finite()));
                played += 1;
            }
        }
    }
    assert!(played > 50 && refused > 50, "{played} and {refused}");
}

#[test]
fn the_built_in_sounds_leave_headroom_and_end_in_silence() {
    for (name, file) in BUILTIN_SOUNDS {
        let sound = Sound::decode(file).unwrap();
        assert!((sound.peak(0.0, 9.0) - 0.6).abs() < 0.01, "{name}");
        assert!(sound.frames().last().unwrap()[0].abs() < 0.001, "{name}");
    }
}

#[test]
fn a_header_that_asks_for_gigabytes_is_refused() {
    // The length of the vendor's name, and the first codebook's dimensions and entries.
    for (header, bytes) in [(1, 7..11), (2, 11..16)] {
        let (mut reader, mut file) = (ogg::PacketReader::new(std::io::Cursor::new(TONES)), Vec::new());
        let mut writer = ogg::PacketWriter::new(&mut file);
        for index in 0..3 {
            let mut packet = reader.read_packet_expected().unwrap().data;
            if index == header {
                packet[bytes.clone()].fill(0xff);
            }
            writer.write_packet(packet.into(), 1, ogg::PacketWriteEndInfo::EndPage, 0).unwrap();
        }
        assert!(Sound::decode(&file).unwrap_err().contains("too large"));
    }
}
