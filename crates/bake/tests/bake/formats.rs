//! Each format holds the frames and their timing.

use std::io::Cursor;

use motefx_bake::{Destination, Error, Format, Settings};

use crate::support::{baked, rising, saved, small, try_bake, write};

#[test]
fn a_sequence_a_gif_and_an_apng_hold_the_frames_and_their_timing() {
    let folder = tempfile::tempdir().unwrap();
    let times = Settings { frames: 3, start: Some(0.0), end: Some(1.0), ..saved() };
    for (format, name) in [(Format::Sequence, "up.png"), (Format::Gif, "up.gif"), (Format::Apng, "up.apng")] {
        write(&baked(&rising(), Settings { format, ..times.clone() }), &folder.path().join(name)).unwrap();
    }
    let read = |name: &str| std::fs::read(folder.path().join(name)).unwrap();
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    let mut gif = options.read_info(Cursor::new(read("up.gif"))).unwrap();
    let mut apng = png::Decoder::new(Cursor::new(read("up.apng"))).read_info().unwrap();
    let delays = [(33, 333), (34, 334), (33, 333)];
    for (index, (frame, (hundredths, thousandths))) in baked(&rising(), times).frames.iter().zip(delays).enumerate() {
        assert!(image::load_from_memory(&read(&format!("up_00{index}.png"))).unwrap().into_rgba8() == *frame);
        let cut_out: Vec<_> = frame.pixels().flat_map(|pixel| if pixel[3] == 0 { [0; 4] } else { pixel.0 }).collect();
        let gif_frame = gif.read_next_frame().unwrap().unwrap();
        assert!(gif_frame.buffer == cut_out && gif_frame.delay == hundredths);
        let mut pixels = vec![0; frame.len()];
        apng.next_frame(&mut pixels).unwrap();
        let control = apng.info().frame_control.unwrap();
        assert!(pixels == **frame && (control.delay_num, control.delay_den) == (thousandths, 1000));
    }
    assert!(gif.read_next_frame().unwrap().is_none() && gif.repeat() == gif::Repeat::Infinite);
}

#[test]
fn an_apng_keeps_frames_that_are_shorter_than_a_millisecond() {
    let folder = tempfile::tempdir().unwrap();
    let settings = Settings { format: Format::Apng, end: Some(0.001), ..saved() };
    write(&baked(&rising(), settings), &folder.path().join("a.apng")).unwrap();
    let bytes = std::fs::read(folder.path().join("a.apng")).unwrap();
    let control = png::Decoder::new(Cursor::new(bytes)).read_info().unwrap().info().frame_control.unwrap();
    assert_eq!(u32::from(control.delay_num) * 4000, u32::from(control.delay_den));
}

#[test]
fn progress_rises_to_one_and_a_cancel_writes_nothing() {
    let (mut shares, settings) = (Vec::new(), Settings { format: Format::Sequence, ..small() });
    let finished = try_bake(&rising(), &settings, &mut |share| {
        shares.push(share);
        true
    });
    assert!(shares.is_sorted() && shares.last() == Some(&1.0), "{shares:?}");
    for stop in [0.0, 0.3, 0.8] {
        assert_eq!(try_bake(&rising(), &settings, &mut |share| share < stop).err(), Some(Error::Cancelled));
    }
    let folder = tempfile::tempdir().unwrap();
    let to = Destination::new(folder.path().join("up.png"));
    assert_eq!(finished.unwrap().write(&to, &mut |share| share < 0.7), Err(Error::Cancelled));
    assert_eq!(std::fs::read_dir(folder.path()).unwrap().count(), 0);
}
