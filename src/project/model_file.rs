//! The file of a trained predictor.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::analysis::predict::Trained;
use crate::error::{Error, Result};
use crate::export::Output;

/// After these bytes come the format and the CRC-32 of the rest, each in four bytes with the lowest
/// first, and then the model in the encoding of `postcard`.
const MAGIC: &[u8] = b"whither model\n";
const FORMAT: u32 = 1;

#[derive(Serialize, Deserialize)]
pub struct ModelFile {
    /// The options that cleaned and smoothed the training trips, by their names.
    pub cleaning: Vec<(String, String)>,
    pub trained: Trained,
}

fn checksum(bytes: &[u8]) -> u32 {
    let mut crc = flate2::Crc::new();
    crc.update(bytes);
    crc.sum()
}

impl ModelFile {
    pub fn write(&self, output: Output) -> Result<()> {
        output.write(|out| {
            let body = postcard::to_stdvec(self).map_err(io::Error::other)?;
            let parts = [MAGIC, &FORMAT.to_le_bytes(), &checksum(&body).to_le_bytes(), &body];
            parts.iter().try_for_each(|part| out.write_all(part))
        })
    }

    pub fn read(path: &Path) -> Result<Self> {
        let refused = |cause: &dyn std::fmt::Display| Error::file(path.display(), cause);
        let damaged = || refused(&"this model is damaged or cut short. Save it again.");
        let mut file = File::open(path).map_err(|error| refused(&error))?;
        let mut next = |most: u64| {
            let mut bytes = Vec::new();
            file.by_ref().take(most).read_to_end(&mut bytes).map(|_| bytes).map_err(|e| refused(&e))
        };
        if next(MAGIC.len() as u64)? != MAGIC {
            return Err(refused(&"this is not a model that whither has saved."));
        }
        let number =
            |bytes: Vec<u8>| bytes.try_into().map(u32::from_le_bytes).map_err(|_| damaged());
        let (format, sum) = (number(next(4)?)?, number(next(4)?)?);
        if format > FORMAT {
            return Err(refused(&format!(
                "this model has format {format}, and this whither reads up to {FORMAT}. Use a newer whither."
            )));
        }
        let body = Some(next(u64::MAX)?).filter(|body| format == FORMAT && checksum(body) == sum);
        let model = body.and_then(|body| postcard::from_bytes::<Self>(&body).ok());
        model.filter(|model| model.trained.is_sound()).ok_or_else(damaged)
    }
}
