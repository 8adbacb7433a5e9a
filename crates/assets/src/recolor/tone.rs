//! Colours as lightness, hue and vividness, so that the last two can change while the first stays.

use motefx_effect::Components;

use crate::srgb;

/// A colour in Oklab, with its chroma as a share of the most that sRGB has at that lightness and hue.
#[derive(Clone, Copy, Debug)]
pub(super) struct Tone {
    pub lightness: f32,
    /// In radians.
    pub hue: f32,
    /// From 0 for a grey to 1.
    pub vividness: f32,
}

/// Below this chroma a colour is a grey, and what seems to be its hue is rounding.
const GREY: f32 = 1e-3;

fn times(matrix: [[f32; 3]; 3], vector: [f32; 3]) -> [f32; 3] {
    matrix.map(|row| row[0] * vector[0] + row[1] * vector[1] + row[2] * vector[2])
}

fn linear_from(lightness: f32, chroma: f32, hue: f32) -> [f32; 3] {
    let to_cones =
        [[1.0, 0.396_337_78, 0.215_803_76], [1.0, -0.105_561_346, -0.063_854_17], [1.0, -0.089_484_18, -1.291_485_5]];
    let to_light = [
        [4.076_741_7, -3.307_711_6, 0.230_969_94],
        [-1.268_438, 2.609_757_4, -0.341_319_38],
        [-0.004_196_086_3, -0.703_418_6, 1.707_614_7],
    ];
    let cones = times(to_cones, [lightness, chroma * libm::cosf(hue), chroma * libm::sinf(hue)]);
    times(to_light, cones.map(|cone| cone * cone * cone))
}

fn greatest_chroma(lightness: f32, hue: f32) -> f32 {
    let (mut inside, mut outside) = (0.0, 0.4);
    for _ in 0..16 {
        let middle = (inside + outside) / 2.0;
        let fits = linear_from(lightness, middle, hue).iter().all(|light| (-1e-4..=1.0001).contains(light));
        *(if fits { &mut inside } else { &mut outside }) = middle;
    }
    inside
}

impl Tone {
    pub fn of([red, green, blue, _]: Components) -> Self {
        let to_cones = [
            [0.412_221_46, 0.536_332_55, 0.051_445_995],
            [0.211_903_5, 0.680_699_5, 0.107_396_96],
            [0.088_302_46, 0.281_718_85, 0.629_978_7],
        ];
        let to_lab = [
            [0.210_454_26, 0.793_617_8, -0.004_072_047],
            [1.977_998_5, -2.428_592_2, 0.450_593_7],
            [0.025_904_037, 0.782_771_77, -0.808_675_77],
        ];
        let [lightness, a, b] = times(to_lab, times(to_cones, [red, green, blue].map(srgb::decode)).map(libm::cbrtf));
        let (chroma, hue) = (libm::hypotf(a, b), libm::atan2f(b, a));
        let vividness = if chroma < GREY { 0.0 } else { (chroma / greatest_chroma(lightness, hue).max(GREY)).min(1.0) };
        Self { lightness, hue, vividness }
    }

    pub fn with_alpha(self, alpha: f32) -> Components {
        let chroma = self.vividness.clamp(0.0, 1.0) * greatest_chroma(self.lightness, self.hue);
        let [red, green, blue] =
            linear_from(self.lightness, chroma, self.hue).map(|it| srgb::encode(it.clamp(0.0, 1.0)));
        [red, green, blue, alpha]
    }
}
