//! The pit as bitboards, with the two rules that change it: dropping and clearing.

use super::shape::{position, read_pattern, write_pattern};
use super::words::{four_words, quote};
use super::{Placement, Size, MAX_CELLS, MAX_HEIGHT, MAX_SIDE};
use std::fmt;
use std::str::FromStr;

/// Room for the highest pit, a block resting on its rim, and an empty layer above that.
pub const LAYER_SLOTS: usize = MAX_HEIGHT + MAX_SIDE + 1;

/// The cubes in a pit: one `u64` a layer, with the bits that [`Floor::bit`](super::Floor::bit)
/// gives.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pit {
    size: Size,
    /// Layers from here up are empty.
    top: usize,
    layers: [u64; MAX_HEIGHT],
}

impl Pit {
    /// A pit with no cube. It panics if the size was changed past the limits of [`Size::new`].
    pub fn empty(size: Size) -> Self {
        assert!(
            size.height <= MAX_HEIGHT && size.floor.cells() <= MAX_CELLS,
            "the pit is too large"
        );
        Self { size, top: 0, layers: [0; MAX_HEIGHT] }
    }

    /// Its floor and height.
    #[inline]
    pub fn size(&self) -> Size {
        self.size
    }

    /// The layers from the floor up to the highest cube.
    #[inline]
    pub fn layers(&self) -> &[u64] {
        &self.layers[..self.top]
    }

    /// Any layer, also above the rim.
    #[inline]
    pub fn layer(&self, y: usize) -> u64 {
        self.layers.get(y).copied().unwrap_or(0)
    }

    /// Whether there is a cube at a cell of the pit. y = 0 is the lowest layer.
    pub fn is_filled(&self, [x, y, z]: [usize; 3]) -> bool {
        self.layer(y) & self.size.floor.bit(x, z) != 0
    }

    /// The layer where the lowest cube of a dropped block comes to rest. Like
    /// [`fits`](Self::fits) and [`place`](Self::place), it panics if the placement is for another
    /// floor.
    pub fn landing(&self, placement: &Placement) -> usize {
        let floor = [self.size.floor.width as u8, self.size.floor.depth as u8];
        assert!(placement.floor == floor, "the placement is for another floor");
        for y in (0..self.top).rev() {
            // All layers, the empty ones too, as a loop of fixed length is unrolled.
            let mut hits = 0;
            for i in 0..MAX_SIDE {
                hits |= placement.layers[i] & self.layer(y + i);
            }
            if hits != 0 {
                return y + 1;
            }
        }
        0
    }

    /// Whether a dropped block stays below the rim.
    pub fn fits(&self, placement: &Placement) -> bool {
        self.landing(placement) + placement.layers().len() <= self.size.height
    }

    /// The same cubes under another rim, which is never below the highest of them.
    pub(crate) fn with_height(mut self, height: usize) -> Self {
        self.size.height = height.max(self.top);
        self
    }

    /// Drops a block and returns how many layers it cleared. If it overflows, which comes before
    /// clearing, the result is `None` and the pit stays as it was.
    pub fn place(&mut self, placement: &Placement) -> Option<usize> {
        let base = self.landing(placement);
        (base + placement.layers().len() <= self.size.height)
            .then(|| self.lock(base, placement.layers()))
    }

    /// Adds cubes from the layer `base` up, and returns how many layers that cleared.
    pub(crate) fn lock(&mut self, base: usize, cubes: &[u64]) -> usize {
        for (y, layer) in cubes.iter().enumerate() {
            self.layers[base + y] |= layer;
        }
        self.top = self.top.max(base + cubes.len());
        self.lower_top();
        if self.layers().contains(&self.size.floor.full_layer()) {
            self.clear_full_layers()
        } else {
            0
        }
    }

    fn clear_full_layers(&mut self) -> usize {
        let full = self.size.floor.full_layer();
        let before = self.top;
        self.top = 0;
        for y in 0..before {
            let layer = std::mem::take(&mut self.layers[y]);
            if layer != full {
                self.layers[self.top] = layer;
                self.top += 1;
            }
        }
        let cleared = before - self.top;
        self.lower_top();
        cleared
    }

    fn lower_top(&mut self) {
        while self.layers().last() == Some(&0) {
            self.top -= 1;
        }
    }
}

/// Reads `width height depth shape`.
impl FromStr for Pit {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let Some([width, height, depth, pattern]) = four_words(text) else {
            return Err(format!(
                "expected a pit, `width height depth shape`, found {}",
                quote(text)
            ));
        };
        let size = Size::parse(width, height, depth)?;
        let mut pit = Self { top: size.height, ..Self::empty(size) };
        read_pattern(pattern, size.sides(), &mut |index| {
            let [x, y, z] = position(size.sides(), index);
            pit.layers[y] |= size.floor.bit(x, z);
        })?;
        pit.lower_top();
        Ok(pit)
    }
}

impl fmt::Display for Pit {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let sides = self.size.sides();
        write_pattern(f, sides, &|index| self.is_filled(position(sides, index)))
    }
}
