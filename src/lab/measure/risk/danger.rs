//! Measures of danger, by which walkers are sorted into bins.
//!
//! Any measure leaves the estimate unbiased, but one that misses how a player dies leaves it far
//! too low in most replicas. So two are always used together, and one of them knows no evaluator.

use crate::bot::evaluator::network::Network;
use crate::game::{Floor, Pit};

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Danger {
    /// Mean and greatest height and the layers with holes; and the network's risk, where it has one
    Shape,
    /// Mean height and the cells in narrow wells; and the same second measure as `shape`
    Wells,
    /// The root mean square height, and the holes and steps. Training never uses it
    Volume,
}

/// The number of bins within a level of height. `Shape` tells them apart by the tallest tower, and
/// `Wells` by the wells.
const GRADES: i32 = 16;

/// A walker's bin under each of the two measures.
pub type Bins = [i32; 2];

/// How many levels of danger each measure tells apart.
pub const LEVELS: usize = 64;

impl Danger {
    /// The bins as steps on the way to a loss, from 0. `network` is the one that gave the bins.
    pub fn levels(self, [first, second]: Bins, network: Option<&Network>) -> [usize; 2] {
        let levels = match self {
            Self::Volume => [first, second],
            // The network's bins are logarithms of a risk, and so are negative.
            _ if network.is_some() => [first / GRADES, second + LEVELS as i32 - 1],
            _ => [first / GRADES, second],
        };
        levels.map(|level| level.clamp(0, LEVELS as i32 - 1) as usize)
    }

    pub fn bins(self, pit: &Pit, network: Option<&mut Network>) -> Bins {
        let stack = StackShape::of(pit);
        // A low pit has few layers to tell its walkers apart by.
        let width = (pit.size().height as f64 / 12.0).clamp(0.5, 1.0);
        if self == Self::Volume {
            let damage = (stack.holes.sqrt() + 2.0 * stack.roughness) / width;
            return [(1.5 * stack.mean_square.sqrt() / width) as i32, damage as i32];
        }
        let height;
        let grade;
        if self == Self::Wells {
            // A well that few blocks fit keeps every layer above it from clearing. The stack then
            // rises with no bad luck at all, so such a pit needs its walkers while it is still low.
            height = stack.mean / 2.0;
            grade = stack.wells / 3.0;
        } else {
            height = 0.6 * stack.mean + 0.4 * stack.top + 0.6 * stack.hole_layers;
            grade = (stack.top - stack.mean) / 3.0;
        }
        let second = match network {
            Some(network) => (network.risk(pit).ln() / 1.5).floor(),
            None => stack.mean / width + 2.0 * stack.roughness,
        };
        let first = (height / width) as i32 * GRADES + (grade as i32).min(GRADES - 1);
        [first, second as i32]
    }
}

#[derive(Default)]
struct StackShape {
    /// The greatest column height, their mean, and the mean of their squares.
    top: f64,
    mean: f64,
    mean_square: f64,
    /// The steps between neighbouring columns, for each column.
    roughness: f64,
    holes: f64,
    hole_layers: f64,
    /// Open cells that are closed on three sides, and twice those closed on four.
    wells: f64,
}

impl StackShape {
    fn of(pit: &Pit) -> Self {
        let floor = pit.size().floor;
        let cells = floor.cells() as f64;
        let has_east = (0..floor.depth)
            .fold(floor.full_layer(), |all, z| all & !floor.bit(floor.width - 1, z));
        let has_south = floor.full_layer().checked_shr(floor.width as u32).unwrap_or(0);
        let mut stack = Self { top: pit.layers().len() as f64, ..Self::default() };
        let mut solid = 0_u64;
        for (y, &layer) in pit.layers().iter().enumerate().rev() {
            solid |= layer;
            let share = f64::from(solid.count_ones()) / cells;
            let along_x = (solid ^ solid >> 1) & has_east;
            let along_z = (solid ^ solid.wrapping_shr(floor.width as u32)) & has_south;
            stack.mean += share;
            stack.mean_square += share * (2 * y + 1) as f64;
            stack.roughness += f64::from(along_x.count_ones() + along_z.count_ones()) / cells;
            stack.wells += f64::from(well_cells(floor, solid, has_east));
            stack.holes += f64::from((solid & !layer).count_ones());
            stack.hole_layers += f64::from(u8::from(solid != layer));
        }
        stack
    }
}

/// A layer's open cells that are closed on three sides, and twice those closed on four.
fn well_cells(floor: Floor, solid: u64, has_east: u64) -> u32 {
    let open = floor.full_layer() & !solid;
    // The cells that are closed on each side.
    let west = !((open & has_east) << 1);
    let east = !(open >> 1 & has_east);
    let north = !open.checked_shl(floor.width as u32).unwrap_or(0);
    let south = !open.checked_shr(floor.width as u32).unwrap_or(0);
    let three = west & east & (north | south) | north & south & (west | east);
    let four = west & east & north & south;
    (open & three).count_ones() + (open & four).count_ones()
}
