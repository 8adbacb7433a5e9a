//! WAV and Ogg Vorbis files as sounds.

use std::io::Cursor;

use hound::{SampleFormat, WavReader};
use lewton::inside_ogg::OggStreamReader;
use lewton::samples::InterleavedSamples;

use crate::{Frame, MOST_FRAMES, Sound};

const REMEDY: &str = "save it again as 16-bit WAV or as Ogg Vorbis";
const RATES: std::ops::RangeInclusive<u32> = 1000..=768_000;
const MOST_CHANNELS: usize = 8;

impl Sound {
    /// The sound in a WAV or Ogg Vorbis file, or the cause and the remedy. One that is cut short plays as far as it goes.
    pub fn decode(file: &[u8]) -> Result<Self, String> {
        let head = &file[..file.len().min(64)];
        let other = match file {
            [b'R', b'I', b'F', b'F', ..] => return wav(file),
            [b'O', b'g', b'g', b'S', ..] if head.windows(8).any(|word| word == b"OpusHead") => "it is Opus",
            [b'O', b'g', b'g', b'S', ..] if head.windows(5).any(|word| word == b"\x7fFLAC") => "it is FLAC",
            // The decoder asserts on some headers that contradict themselves.
            [b'O', b'g', b'g', b'S', ..] => {
                return std::panic::catch_unwind(|| vorbis(file)).unwrap_or_else(|_| Err(damaged("bad header")));
            }
            [] => "it is empty",
            [b'I', b'D', b'3', ..] | [0xff, 0xe0..=0xfd, ..] => "it is MP3",
            [b'f', b'L', b'a', b'C', ..] => "it is FLAC",
            [b'F', b'O', b'R', b'M', ..] => "it is AIFF",
            [b'R', b'F', b'6', b'4', ..] => "it is RF64",
            _ => "it is not a WAV or Ogg file",
        };
        Err(format!("{other}; {REMEDY}"))
    }
}

fn damaged(cause: impl std::fmt::Display) -> String {
    format!("it is damaged ({cause}); {REMEDY}")
}

fn check(rate: u32, channels: usize, frames: usize) -> Result<(), String> {
    if !RATES.contains(&rate) {
        Err(format!("its rate is not from {} to {} Hz; {REMEDY}", RATES.start(), RATES.end()))
    } else if !(1..=MOST_CHANNELS).contains(&channels) {
        Err(format!("it has {channels} channels, and the limit is {MOST_CHANNELS}; save it again in stereo"))
    } else if frames > MOST_FRAMES {
        Err(format!(
            "it is over the limit of {MOST_FRAMES} samples, which is {} s; shorten it",
            MOST_FRAMES / rate as usize
        ))
    } else {
        Ok(())
    }
}

fn finish(rate: u32, frames: Vec<Frame>) -> Result<Sound, String> {
    if frames.is_empty() { Err(format!("it holds no sound; {REMEDY}")) } else { Ok(Sound::new(rate, frames)) }
}

/// The file with nothing but its format and its whole frames. The reader is misled by the odd-sized tags that editors
/// add, and by the lengths that a recorder leaves unset.
fn plain_wav(file: &[u8]) -> Option<Vec<u8>> {
    let (mut rest, mut format) = (file.get(12..)?, None);
    let data = loop {
        let (head, body) = rest.split_first_chunk::<8>()?;
        let length = u32::from_le_bytes(*head.last_chunk()?) as usize;
        match &head[..4] {
            b"fmt " => format = rest.get(..length.checked_add(8)?),
            b"data" => break body.get(..length).filter(|_| length > 0).unwrap_or(body),
            _ => {}
        }
        rest = body.get(length.checked_next_multiple_of(2)?..)?;
    };
    let frame = usize::from(u16::from_le_bytes(*format?.get(20..)?.first_chunk()?));
    let data = &data[..data.len().checked_div(frame)? * frame];
    Some([b"RIFF\0\0\0\0WAVE", format?, b"data", &(data.len() as u32).to_le_bytes(), data].concat())
}

fn wav(file: &[u8]) -> Result<Sound, String> {
    let explain = |error| match error {
        hound::Error::Unsupported | hound::Error::TooWide => format!("it is compressed, or has 64 bits; {REMEDY}"),
        error => format!("it is damaged, or in a form that is not read ({error}); {REMEDY}"),
    };
    let plain = plain_wav(file).ok_or_else(|| damaged("its format or its data is missing"))?;
    // Integers, floats, or a longer header that may hold either.
    if !matches!(plain[20..], [1 | 3, 0, ..] | [0xfe, 0xff, ..]) {
        return Err(explain(hound::Error::Unsupported));
    }
    let mut reader = WavReader::new(&plain[..]).map_err(explain)?;
    let (spec, channels) = (reader.spec(), usize::from(reader.spec().channels));
    check(spec.sample_rate, channels, reader.duration() as usize)?;
    let full = (f32::from(spec.bits_per_sample) - 1.0).exp2();
    let samples: Result<Vec<f32>, _> = match spec.sample_format {
        SampleFormat::Float => reader.samples().collect(),
        SampleFormat::Int => reader.samples::<i32>().map(|sample| sample.map(|own| own as f32 / full)).collect(),
    };
    finish(spec.sample_rate, samples.map_err(explain)?.chunks(channels).map(stereo).collect())
}

fn vorbis(file: &[u8]) -> Result<Sound, String> {
    if !crate::vorbis_headers::are_small(file) {
        return Err(damaged("its headers are cut short or too large"));
    }
    let mut reader = OggStreamReader::new(Cursor::new(file)).map_err(damaged)?;
    let (rate, stream, mut frames) = (reader.ident_hdr.audio_sample_rate, reader.stream_serial(), Vec::new());
    loop {
        check(rate, reader.ident_hdr.audio_channels.into(), frames.len())?;
        match reader.read_dec_packet_generic::<InterleavedSamples<f32>>() {
            // A second stream that is chained to the first is left out.
            Ok(Some(mut packet)) if reader.stream_serial() == stream => {
                let each = packet.samples.chunks_mut(packet.channel_count.max(1));
                frames.extend(each.map(|frame| {
                    // Vorbis has the centre between the left and the right.
                    if frame.len() == 3 || frame.len() > 4 {
                        frame.swap(1, 2);
                    }
                    stereo(frame)
                }));
            }
            Ok(_) => break,
            Err(lewton::VorbisError::OggError(lewton::OggReadError::ReadError(_))) if !frames.is_empty() => break,
            Err(error) => return Err(damaged(error)),
        }
    }
    // The last page says where the sound ends within its last block.
    frames.truncate(reader.get_last_absgp().map_or(usize::MAX, |end| end.try_into().unwrap_or(usize::MAX)));
    finish(rate, frames)
}

/// Any channels after the first two go to both sides, at half their level.
fn stereo(channels: &[f32]) -> Frame {
    let frame = match channels {
        [left, right, others @ ..] => [left, right].map(|own| own + 0.5 * others.iter().sum::<f32>()),
        only => [only.iter().sum(); 2],
    };
    frame.map(|sample| if sample.is_nan() { 0.0 } else { sample.clamp(-16.0, 16.0) })
}
