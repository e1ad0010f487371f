//! The colours of data. All can be told apart with the common kinds of colour blindness.

use crate::basemap::Tone;

/// Red, green, blue and opacity, not premultiplied.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Colour(pub [u8; 4]);

impl Colour {
    pub const fn hex(rgb: u32) -> Self {
        Self([(rgb >> 16) as u8, (rgb >> 8) as u8, rgb as u8, 255])
    }

    /// The light theme's counterpart of a colour of the dark theme.
    pub fn on_paper(self) -> Self {
        let palette = |tone| {
            let greys = [faint(tone), grey(tone), ink(tone)];
            (0..=u8::MAX).map(move |number| tinted_hue(number, tone)).chain(greys)
        };
        let mut pairs = palette(Tone::Dark).zip(palette(Tone::Light));
        let pair = pairs.find(|(dark, _)| dark.0[..3] == self.0[..3]);
        pair.map_or(self, |(_, Self([red, green, blue, _]))| Self([red, green, blue, self.0[3]]))
    }

    /// `share` of the way to `other`.
    pub fn towards(self, other: Self, share: f32) -> Self {
        let (from, to) = (self.0.map(f32::from), other.0.map(f32::from));
        Self(std::array::from_fn(|i| (from[i] + (to[i] - from[i]) * share) as u8))
    }

    pub fn with_opacity(self, opacity: f32) -> Self {
        let Self([r, g, b, _]) = self;
        Self([r, g, b, (opacity * 255.0).round() as u8])
    }
}

/// The number of hues for categories.
pub const HUES: usize = 8;

/// Okabe and Ito's set, with two of Paul Tol's in place of what does not show on that ground.
pub fn hue(number: usize, tone: Tone) -> Colour {
    let hues: [u32; HUES] = match tone {
        Tone::Light => {
            [0x0072b2, 0xe69f00, 0x009e73, 0xcc79a7, 0xd55e00, 0x56b4e9, 0x882255, 0x332288]
        }
        Tone::Dark => {
            [0x56b4e9, 0xe69f00, 0x1fbf92, 0xe08fbf, 0xf0703c, 0xf0e442, 0x8f86f0, 0xc8ecf7]
        }
    };
    Colour::hex(hues[number % HUES])
}

/// The hues, and then darker and lighter tints of each in turn. No two numbers have the same colour.
pub fn tinted_hue(number: u8, tone: Tone) -> Colour {
    /// The most that a tint goes towards black or white.
    const REACH: f32 = 0.42;
    let (Colour([r, g, b, _]), tint) = (hue(number.into(), tone), number / HUES as u8);
    // Each pair of tints halves a gap that the earlier ones left: 1, 1/2, 3/4, 1/4 and so on.
    let pair = tint.saturating_sub(1) / 2;
    let share =
        if tint == 0 { 0.0 } else { REACH * (1.0 - f32::from(pair.reverse_bits()) / 256.0) };
    let goal = if tint % 2 == 1 { 0.0 } else { 255.0 };
    let [r, g, b] =
        [r, g, b].map(|own| (f32::from(own) + (goal - f32::from(own)) * share).round() as u8);
    Colour([r, g, b, 255])
}

/// What is only there for context: however much of it piles up, it stays near the ground.
pub fn faint(tone: Tone) -> Colour {
    Colour::hex(if tone == Tone::Light { 0xc4c9d1 } else { 0x474e5a })
}

/// Noise, and series that are not the point.
pub fn grey(tone: Tone) -> Colour {
    Colour::hex(if tone == Tone::Light { 0x8b929c } else { 0x77808e })
}

/// The strongest contrast to the ground.
pub fn ink(tone: Tone) -> Colour {
    Colour::hex(if tone == Tone::Light { 0x16191f } else { 0xf4f6fa })
}

/// Colours for a quantity, in steadily changing lightness.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Ramp([u32; 5]);

impl Ramp {
    pub fn speed(tone: Tone) -> Self {
        Self(match tone {
            Tone::Light => [0x2a0a8c, 0x7e03a8, 0xc13b82, 0xed7953, 0xf5b120],
            Tone::Dark => [0x5a3fd6, 0xa63bc0, 0xe2568a, 0xfa9a4b, 0xf6ee58],
        })
    }

    pub fn time(tone: Tone) -> Self {
        Self(match tone {
            Tone::Light => [0x440154, 0x3e4a89, 0x26828e, 0x35b779, 0xa5c92a],
            Tone::Dark => [0x6a4cb8, 0x3a7fb8, 0x21a8a0, 0x6ece58, 0xfde725],
        })
    }

    /// Its low end fades into the ground.
    pub fn density(tone: Tone) -> Self {
        Self(match tone {
            Tone::Light => [0xf6cf7d, 0xf58c46, 0xd23e5c, 0x7d1d7c, 0x1b0c41],
            Tone::Dark => [0x3b2a7a, 0x8c2981, 0xde4968, 0xfe9f6d, 0xfcfdbf],
        })
    }

    /// The colour at `share` from 0 to 1.
    pub fn at(&self, share: f32) -> Colour {
        let place = share.clamp(0.0, 1.0) * 4.0;
        let stop = (place as usize).min(3);
        Colour::hex(self.0[stop]).towards(Colour::hex(self.0[stop + 1]), place - stop as f32)
    }

    /// The colours of all 256 shades.
    pub fn shades(&self) -> Vec<Colour> {
        (0..=255u8).map(|shade| self.at(f32::from(shade) / 255.0)).collect()
    }
}
