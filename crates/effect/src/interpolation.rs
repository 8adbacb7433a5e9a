//! How a key joins the next. Each easing is made of cubics, so that whatever handles a cubic handles them all.

choice! {
    /// How a key joins the next.
    pub enum Interpolation {
        /// A straight line.
        Linear = "linear",
        /// The value holds until the next key.
        Step = "step",
        /// A cubic whose handles lie a third of the way along.
        Bezier = "bezier",
        /// Starts slowly, as a square.
        QuadraticIn = "quadratic_in",
        /// Ends slowly, as a square.
        QuadraticOut = "quadratic_out",
        /// Starts and ends slowly, as a square.
        QuadraticInOut = "quadratic_in_out",
        /// Starts slowly, as a cube.
        CubicIn = "cubic_in",
        /// Ends slowly, as a cube.
        CubicOut = "cubic_out",
        /// Starts and ends slowly, as a cube.
        CubicInOut = "cubic_in_out",
        /// Starts slowly, as a fourth power.
        QuarticIn = "quartic_in",
        /// Ends slowly, as a fourth power.
        QuarticOut = "quartic_out",
        /// Starts and ends slowly, as a fourth power.
        QuarticInOut = "quartic_in_out",
        /// Starts slowly, as a fifth power.
        QuinticIn = "quintic_in",
        /// Ends slowly, as a fifth power.
        QuinticOut = "quintic_out",
        /// Starts and ends slowly, as a fifth power.
        QuinticInOut = "quintic_in_out",
        /// Draws back before it sets off.
        BackIn = "back_in",
        /// Overshoots, and comes back.
        BackOut = "back_out",
        /// Draws back first, and overshoots at the end.
        BackInOut = "back_in_out",
        /// Bounces ever higher before it sets off.
        BounceIn = "bounce_in",
        /// Arrives, and bounces to rest.
        BounceOut = "bounce_out",
        /// Bounces at both ends.
        BounceInOut = "bounce_in_out",
    }
}

/// A cubic within the unit square: the place, the height and the slope at each of its two ends.
pub(crate) type Span = [[f32; 3]; 2];

/// Eight cubics follow a fourth or fifth power to within a ten-thousandth.
const fn power(exponent: u32) -> [Span; 8] {
    let (mut spans, mut end) = ([[[0.0; 3]; 2]; 8], 0);
    while end < 16 {
        let eighths = u32::div_ceil(end, 2);
        let lower = eighths.pow(exponent - 1) as f32 / 8_u32.pow(exponent - 1) as f32;
        let place = eighths as f32 / 8.0;
        spans[end as usize / 2][end as usize % 2] = [place, lower * place, lower * exponent as f32];
        end += 1;
    }
    spans
}

/// The families as they ease in, in the order of the variants.
static FAMILIES: [&[Span]; 6] = [
    &[[[0.0; 3], [1.0, 1.0, 2.0]]],
    &[[[0.0; 3], [1.0, 1.0, 3.0]]],
    &power(4),
    &power(5),
    // 2.8 t³ - 1.8 t²
    &[[[0.0; 3], [1.0, 1.0, 4.8]]],
    // Parabolas under one gravity, each twice as wide as the last.
    &[
        [[0.0, 0.0, 0.6875], [1.0 / 11.0, 0.0, -0.6875]],
        [[1.0 / 11.0, 0.0, 1.375], [3.0 / 11.0, 0.0, -1.375]],
        [[3.0 / 11.0, 0.0, 2.75], [7.0 / 11.0, 0.0, -2.75]],
        [[7.0 / 11.0, 0.0, 5.5], [1.0, 1.0, 0.0]],
    ],
];

impl Interpolation {
    /// Whether it is one of the named easings.
    pub fn is_easing(self) -> bool {
        self as usize > Self::Bezier as usize
    }

    /// An easing's cubic with this number, if it has so many.
    pub(crate) fn span(self, number: usize) -> Option<Span> {
        let easing = (self as usize).checked_sub(Self::QuadraticIn as usize)?;
        let spans = FAMILIES[easing / 3];
        let turned = |number: usize| {
            let [first, last] = spans[spans.len().checked_sub(number + 1)?];
            Some([last, first].map(|[place, height, slope]| [1.0 - place, 1.0 - height, slope]))
        };
        let halved = |span: Span, from: f32| span.map(|[x, y, slope]| [from + x / 2.0, from + y / 2.0, slope]);
        match (easing % 3, spans.get(number)) {
            (0, span) => span.copied(),
            (1, _) => turned(number),
            (_, Some(&span)) => Some(halved(span, 0.0)),
            (_, None) => Some(halved(turned(number - spans.len())?, 0.5)),
        }
    }
}
