//! The base map's colours: muted, so that the data leads.

use image::RgbaImage;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Tone {
    #[default]
    Light,
    Dark,
}

pub(super) struct Inks {
    pub water: [u8; 3],
    pub land: [u8; 3],
    pub coast: [u8; 3],
    pub road: [u8; 3],
    pub street: [u8; 3],
}

impl Tone {
    pub(super) fn inks(self) -> Inks {
        match self {
            Self::Light => Inks {
                water: [220, 229, 236],
                land: [247, 247, 245],
                coast: [192, 203, 212],
                road: [212, 213, 214],
                street: [229, 229, 228],
            },
            Self::Dark => Inks {
                water: [14, 18, 25],
                land: [29, 32, 37],
                coast: [52, 58, 68],
                road: [58, 62, 70],
                street: [42, 45, 52],
            },
        }
    }

    /// The colour behind all tiles.
    pub fn ground(self) -> [u8; 3] {
        self.inks().water
    }

    /// Takes most of the colour and contrast out of a tile; in the dark, turns its lightness over.
    pub fn mute(self, tile: &mut RgbaImage) {
        for image::Rgba([r, g, b, _]) in tile.pixels_mut() {
            let light = 0.299 * f32::from(*r) + 0.587 * f32::from(*g) + 0.114 * f32::from(*b);
            let grey = match self {
                Self::Light => 255.0 - (255.0 - light) * 0.62,
                Self::Dark => 20.0 + (255.0 - light) * 0.5,
            };
            for channel in [r, g, b] {
                *channel = (grey + (f32::from(*channel) - light) * 0.22) as u8;
            }
        }
    }
}
